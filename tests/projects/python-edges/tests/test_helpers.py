import unittest

import library
from tests import support
from toolkit.testing import eq_, make_one
from tests.support import Checker, describe, give_up, is_even, is_eventually_even, is_small

NOTHING = []


def test_through_a_star_import():
    for number in NOTHING:
        support.is_even(number)  # expect: fully-rotten empty-loop error
        is_even(number)  # expect: fully-rotten empty-loop error
        describe(number)


def test_from_a_fixture(even, checker):
    for number in NOTHING:
        even(number)  # expect: fully-rotten empty-loop error
        checker.is_odd(number)  # expect: fully-rotten empty-loop error


def test_on_an_instance():
    checker = Checker()
    for number in NOTHING:
        checker.is_odd(number)  # expect: fully-rotten empty-loop error


def test_a_target_that_is_not_certain():
    check = is_even if NOTHING else describe
    for number in NOTHING:
        check(number)
    assert check(1)


def test_a_function_that_only_fails_is_no_helper():
    if NOTHING:
        give_up("never mind")


def test_production_asserts_are_not_assertions():
    for number in NOTHING:
        library.assert_positive(number)


def test_a_check_that_the_product_ships():
    for number in NOTHING:
        eq_(number, 1)  # expect: fully-rotten empty-loop error
        make_one(number)


def test_a_helper_returns_early():
    is_small(11)


def test_a_helper_is_never_awaited():
    is_eventually_even(1).close()  # expect: fully-rotten never-called error


def test_the_call_is_the_site():
    def check(number):
        assert number

    for number in NOTHING:
        check(number)  # expect: fully-rotten empty-loop error


def test_first_user_of_a_shared_fixture(server, log):
    assert server == []


def test_last_user_of_a_shared_fixture(server):
    assert server == []


class Verifying:
    def verify(self, item):
        assert item


class TestEmpty(Verifying, support.bases.Contract):
    def make(self):
        return []


class Base(unittest.TestCase):
    def check(self, item):
        self.assertTrue(item)


class TestDerived(Base):
    def check(self, item):
        super().check(item)

    def test_through_super_and_an_alias(self):
        equal = self.assertEqual
        for item in NOTHING:
            self.check(item)  # expect: fully-rotten empty-loop error
            equal(item, 1)  # expect: fully-rotten empty-loop error

    def test_fail_of_a_class_under_test(self):
        class Mine(library.Field):
            def clean(self):
                self.fail("invalid")

        self.assertRaises(ValueError, Mine().clean)
