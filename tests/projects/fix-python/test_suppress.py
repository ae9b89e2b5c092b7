from contextlib import suppress
from unittest import TestCase


class Suppressed(TestCase):
    def test_failure(self):
        with suppress(AssertionError):
            # Two, not three.
            self.assertEqual(len("ab"), 3)

    def test_failure_and_more(self):
        with suppress(KeyError, AssertionError):
            self.assertEqual(len("ab"), 4)

    def test_everything(self):
        with suppress(Exception):
            self.assertEqual(len("ab"), 5)

    def test_a_tuple(self):
        with suppress((AssertionError, KeyError)):
            self.assertEqual(len("ab"), 6)
            {}["tea"]

    def test_the_rest_needs_it(self):
        with suppress(Exception):
            self.assertEqual(len("ab"), 7)
            {}["tea"]
