import unittest
from unittest import mock

import pytest
from library import Isbn, Shelf, fine

UNEXPECTED_EMPTY = "the shelf is bare"


def test_method():
    assert Shelf("Emma").is_bare  # expect: cannot-fail always-true error


def test_method_through_a_variable():
    count = Shelf().count
    assert count  # expect: cannot-fail always-true warning


def test_method_in_a_conjunction():
    shelf = Shelf("Emma")
    assert shelf.stocked and shelf.is_bare  # expect: cannot-fail always-true error


def test_all_of_an_iterator():
    assert all(len(title) > 9 for title in Shelf("Emma").search("z"))  # expect: cannot-fail vacuous warning


def test_sorted_in_place():
    assert Shelf("Emma").titles.sort() == ["Kim"].sort()  # expect: cannot-fail always-true error


def test_coroutine():
    assert Shelf().holds("Emma")  # expect: cannot-fail always-true error


def test_iterator():
    assert Shelf("Emma").search("z")  # expect: cannot-fail always-true warning


def test_list_of_conditions():
    assert [title == "Emma" for title in Shelf("Emma").titles]  # expect: cannot-fail always-true error


def test_or_true():
    assert Shelf().stocked or True  # expect: cannot-fail always-true warning


def test_itself():
    count = Shelf().count()
    assert count == count  # expect: cannot-fail always-true error


def test_length():
    assert len(Shelf().titles) >= 0  # expect: cannot-fail always-true error


def test_made_up():
    board = mock.Mock()
    Shelf("Emma").announce(board)
    assert board.post.was_called()  # expect: cannot-fail always-true error


def test_comma():
    assert fine(15), 20  # expect: cannot-fail wrong-argument error


def test_comparison():
    fine(15) == 20  # expect: cannot-fail dropped-result warning


def test_last_question():
    shelf = Shelf()
    shelf.is_bare()  # expect: cannot-fail dropped-result warning


def test_all_of_none():
    found = Shelf("Emma").starting_with("e")
    assert all(len(title) == 4 for title in found)  # expect: cannot-fail vacuous warning


def test_sound_look_alikes():
    shelf, isbn = Shelf("Emma"), Isbn("1")
    assert shelf.stocked
    assert shelf.on_change
    assert shelf.has_title
    assert shelf.titles, b"a shelf keeps its titles"
    assert shelf.titles, UNEXPECTED_EMPTY
    try:
        assert shelf.stocked
    except Exception:
        pytest.skip("needs a book")
    assert isbn == isbn
    assert shelf.stocked == shelf.stocked
    assert shelf.stocked, 1
    assert shelf.titles, "a shelf keeps its titles"
    isbn == object()  # must not raise
    shelf.take("Emma")
    assert all("z" not in title for title in shelf.titles)
    for each in (shelf, Shelf("Emma")):
        assert all(title == "Emma" for title in each.titles)


class ShelfTest(unittest.TestCase):
    def test_true_for_equal(self):
        self.assertTrue(Shelf("Emma").count(), 2)  # expect: cannot-fail wrong-argument error

    def test_true_for_instance(self):
        shelf = Shelf()
        self.assertTrue(shelf, Shelf)  # expect: cannot-fail wrong-argument warning

    def test_called_too_early(self):
        self.assertRaises(TypeError, fine(3))  # expect: cannot-fail wrong-argument error

    def test_comparison(self):
        Shelf().count() == 0  # expect: cannot-fail dropped-result warning

    def test_message(self):
        for attempt in (2, 3):
            self.assertTrue(Shelf("Emma").count(), attempt)
        self.assertTrue(Shelf("Emma").titles, "a shelf keeps its titles")
