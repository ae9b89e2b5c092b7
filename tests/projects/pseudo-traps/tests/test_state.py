import multiprocessing
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from mill import state, tool

STORE = {}


def test_command():
    assert state.COMMANDS["grind"]("rye") == "fine rye"


def test_hooks():
    state.hook("dust")
    state.unhook("dust")


def test_no_hook_is_left():
    assert state.HOOKS == []


def test_open():
    state.open_store(STORE)


def test_weigh_after_open():
    assert state.weigh(STORE) == 3


@pytest.mark.parametrize("sack", [object(), object()], ids=repr)
def test_quietly(sack):
    with state.quietly():
        assert sack


def test_report():
    state.write_report()
    assert Path("report.txt").read_text() == "done"


def test_release():
    event = threading.Event()
    state.release(event)
    event.wait()


def test_script_with_its_own_environment():
    tool.greet("miller")
    output = subprocess.check_output([sys.executable, tool.__file__, "you"], env={})
    assert output == b"hello you\n"


def test_in_a_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(tool.count, ("abc",)) == 3
