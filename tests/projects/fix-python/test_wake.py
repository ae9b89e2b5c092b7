import contextlib
import threading
from unittest import mock

import pytest

import till


def test_raises_around_another_with():
    log = []
    with pytest.raises(ValueError):
        with mock.patch.object(till, "subscribe") as subscribe:
            till.charge(-1, log)
            subscribe.assert_not_called()

        # The text must keep its indentation.
        text = """
        -1"""
        assert text == "\n        " + str(log[0])


def test_variable_was_never_bound():
    with pytest.raises(ValueError):
        amount = till.charge(-1)
        assert amount is None


def test_variable_was_bound_before():
    amount = None
    with contextlib.suppress(ValueError):
        amount = till.charge(-1)
        assert amount is None


def test_fail_stays_in_the_try():
    log = []
    try:
        till.charge(-1, log)
        assert log == [-1]
        pytest.fail("no error")
    except ValueError:
        pass


def test_raising_line_in_a_loop():
    with pytest.raises(ValueError):
        for amount in (-1, 1):
            till.charge(amount)
            assert amount


def test_two_handlers_and_a_finally():
    try:
        till.charge(1)
    except KeyError as error:
        assert error.args
    except (ValueError, TypeError) as error:
        assert str(error)
    finally:
        till.charge(2)


def test_inner_loop_is_always_empty():
    for amount in (1, 2):
        for refund in till.refunds():
            assert refund < amount


def test_a_handler_would_swallow_the_guard():
    try:
        for refund in till.refunds():
            assert refund
    except Exception:
        pass


def test_comprehension():
    spy = mock.Mock()
    [spy.assert_any_call(refund) for refund in till.refunds()]


def test_lambda_is_never_called():
    spy = mock.Mock()
    till.subscribe(lambda amount: spy.assert_called_with(amount))


def test_nothing_refers_to_it():
    def check():
        assert till.charge(1) == 1

    assert till.charge(2) == 2


def test_holds_another():
    assert till.charge(1) == 1
    # It was meant to stand alone.
    def test_nested(tmp_path):
        assert tmp_path.exists()
    assert till.charge(2) == 2


def checks():
    assert till.charge(1) == 1
    yield


def test_generator_is_never_consumed():
    checks()


def test_production_code_swallows_the_failure():
    def listener(amount):
        assert amount == 2

    till.notify(listener)


def is_two(amount):
    assert amount == 2


def test_helper_fails_under_a_handler():
    try:
        is_two(1)
        is_two(3)
    # Anything may go wrong.
    except Exception:
        pass


def test_thread_runs_a_helper():
    thread = threading.Thread(target=is_two, args=[1])
    thread.start()
    thread.join()


def test_mock_slips():
    spy = mock.Mock()
    spy(1)
    assert spy.called_once_with(1)
    spy.assert_called_once


def test_always_true():
    assert (
        till.charge(1) == 1,  # the condition
        "wrong amount",
    )
    assert till.charge(1) == 2 or 1
    assert till.charge(1) or "nothing was charged"
    assert(amount > 0 for amount in (1, 2))


def test_twice():
    for refund in till.refunds():
        assert refund


def test_twice():
    assert till.charge(1) == 1


class TestWithInit:
    def __init__(self):
        self.amount = 1

    def test_amount(self):
        assert till.charge(self.amount) == 1


class ChargeTests:
    def test_zero(self):
        assert till.charge(0) == 0


def receipt_lines():
    return []


def test_loop_over_a_name():
    lines = receipt_lines()
    for line in lines:
        assert line


def test_loop_over_an_iterator():
    lines = iter(receipt_lines())
    for line in lines:
        assert line


def test_loop_over_a_view():
    prices = dict(receipt_lines())
    for name, price in sorted(prices.items()):
        assert price, name


def test_stray_return():
    total = sum([1, 1])
    return
    assert total == 3


def test_two_comparisons():
    count, state = 1, "open"
    assert (count == 1, state == "paid")


def test_comparison_and_call():
    count, state = 1, "open"
    assert (count == 1, state.startswith("paid"))


def test_loop_over_what_is_asserted_to_be_empty():
    errors = "".split()
    for error in errors:
        assert error.islower()
    assert not errors
