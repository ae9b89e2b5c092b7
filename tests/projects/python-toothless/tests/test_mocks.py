from unittest import mock

import pytest

import library
from library import Shelf


@mock.patch("library.fine", return_value=5)
def test_patched_away(_):
    result = library.fine(20)
    assert result == 5  # expect: cannot-fail mock-only warning


def test_never_handed_over():
    board = mock.Mock()
    Shelf().announce(None)
    board.post.assert_not_called()  # expect: cannot-fail mock-only error


def test_own_call():
    shelf = Shelf()
    with mock.patch.object(shelf, "add") as add:
        shelf.add("Emma")
        add.assert_called_once_with("Emma")  # expect: cannot-fail mock-only warning


@pytest.fixture
def till():
    stub = mock.Mock()
    stub.charge.return_value = "paid"
    return stub


def test_stub_from_a_fixture(till):
    assert till.charge(3) == "paid"  # expect: cannot-fail mock-only warning


def test_mock_records_what_the_code_gave():
    seen = mock.Mock()
    seen(library.fine(15))
    seen.assert_called_once_with(10)


def test_copy_of_the_rule():
    late = max(0, 20 - 14)
    assert late * 10 == 60  # expect: cannot-fail never-exercised warning


def test_patch_is_taken_off():
    with mock.patch("library.fine", return_value=5):
        assert library.fine(20) == 5
    assert library.fine(20) == 60


def test_code_calls_the_mock():
    board = mock.Mock()
    Shelf("Emma").announce(board)
    board.post.assert_called_once_with("Emma")


def test_constant():
    assert library.LOAN_DAYS == 14
