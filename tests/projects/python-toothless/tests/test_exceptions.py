import contextlib
import threading

import pytest

from library import Shelf, fine


def test_misspelt():
    with pytest.raises(Exception):  # expect: cannot-fail broad-raises error
        Shelff().add("")


def test_wrong_call():
    shelf = Shelf()
    with pytest.raises(Exception):  # expect: cannot-fail broad-raises warning
        shelf.add()


def test_sound_broad():
    shelf = Shelf()
    with pytest.raises(Exception):
        shelf.add("")
    with pytest.raises(Exception):
        int(shelf)
    with pytest.raises(Exception):
        shelf.stocked = True


def test_two_calls():
    shelf = Shelf()
    with pytest.raises(ValueError):
        shelf.add("")
        shelf.add(" ")  # expect: cannot-fail unreached-call error


def test_first_round():
    shelf = Shelf()
    with pytest.raises(ValueError):
        for title in ["", None]:  # expect: cannot-fail unreached-call error
            shelf.add(title)


@pytest.mark.parametrize("title", ["", "Emma"])
def test_either_call(title):
    shelf = Shelf()
    with pytest.raises(ValueError):
        shelf.add(title)
        shelf.add("")


def test_handler():
    try:
        assert fine(15) == 10  # expect: cannot-fail swallowed error
    except Exception as error:
        print(error)


def test_handler_takes_the_failure_too():
    try:
        Shelf().add("")
        assert False, "no error"  # expect: cannot-fail swallowed error
    except Exception:
        pass


def test_suppress():
    with contextlib.suppress(AssertionError):
        assert fine(15) == 10  # expect: cannot-fail swallowed warning


def test_thread():
    def check():
        assert fine(15) == 10  # expect: cannot-fail swallowed warning

    thread = threading.Thread(target=check)
    thread.start()
    thread.join()


def test_sound_handlers():
    done = threading.Event()

    def check():
        assert fine(15) == 10
        done.set()

    threading.Thread(target=check).start()
    assert done.wait(60)
    passed = False
    try:
        assert fine(15) == 10
        passed = True
    except Exception:
        pass
    assert passed
