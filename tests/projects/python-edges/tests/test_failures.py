import contextlib
import multiprocessing
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

import library

ONE = 1


def test_production_code_swallows_it():
    def callback():
        assert ONE == 2  # expect: swallowed-failure caught error

    library.quietly(callback)


def test_an_operand_trips_a_production_assert():
    with pytest.raises(Exception):
        assert library.assert_positive(-1)


def test_raises_is_not_met_and_that_is_caught():
    try:
        with pytest.raises(ValueError):  # expect: swallowed-failure caught error
            int("1")
    except BaseException:
        pass


def test_suppressed_by_name_and_never_checked():
    with contextlib.suppress(AssertionError):
        assert ONE == 2  # expect: swallowed-failure caught error


@pytest.mark.parametrize("error", [AssertionError])
def test_expected_through_a_parameter(error):
    with pytest.raises(error):
        assert ONE == 2


def test_a_future_that_is_read():
    def work():
        assert ONE == 2

    with ThreadPoolExecutor() as pool, pytest.raises(AssertionError):
        pool.submit(work).result()


def test_an_error_that_is_raised_to_be_looked_at():
    try:
        raise AssertionError("sample")
    except AssertionError as error:
        caught = error
    assert str(caught) == "sample"


def test_failure_in_a_forked_child():
    def work():
        assert ONE == 2  # expect: swallowed-failure other-thread error

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()


def test_retry_in_a_forked_child():
    def work():
        for number in (1, 2):
            with contextlib.suppress(Exception):
                assert number == 2  # expect: cannot-fail swallowed warning

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()


def test_slips_with_mocks():
    printer = mock.Mock(unsafe=True)
    assert printer.called_once_with("x")  # expect: cannot-fail always-true error
    printer.assert_called_once  # expect: cannot-fail unfinished error
    assert ONE == 2 or "wrong number"  # expect: cannot-fail always-true error


class TestWithUnittest(unittest.TestCase):
    def test_fail_is_caught_by_its_own_try(self):
        try:
            library.assert_positive(1)
            self.fail("should have raised")  # expect: swallowed-failure caught error
        except AssertionError:
            pass

    def test_failure_in_a_lambda(self):
        library.quietly(lambda: self.assertEqual(ONE, 2))  # expect: swallowed-failure caught error

    def test_unfinished(self):
        self.assertRaises(ValueError)  # expect: cannot-fail unfinished error
        self.assertRaises(ValueError, int, "x")

    def test_caught_exception_is_never_none(self):
        try:
            int("1")
        except ValueError as error:
            self.assertIsNone(error)  # expect: missed-fail constant-false warning

    def test_an_inner_test_is_meant_to_fail(self):
        class Inner(unittest.TestCase):
            def runTest(self):
                self.assertEqual(ONE, 2)

        result = unittest.TestResult()
        Inner().run(result)
        self.assertEqual(len(result.failures), 1)


def test_a_sample_of_a_failure_under_a_choice():
    try:
        if ONE == 2:
            pass
        else:
            assert False
    except AssertionError as error:
        caught = error
    assert caught.__traceback__


def test_a_check_that_is_itself_meant_to_raise():
    with pytest.raises(TypeError):
        pytest.warns(None)
