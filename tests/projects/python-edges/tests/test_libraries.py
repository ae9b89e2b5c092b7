import asyncio
import inspect
import marshal
import subprocess
import sys
from unittest import mock

import cloudpickle
import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies

ONE = 1
attempts = []


@settings(database=None, derandomize=True, deadline=None)
@given(strategies.integers(0, 9))
def test_hypothesis_examples_are_judged_together(number):
    assume(number != 3)
    if number % 2:
        assert number % 2 == 1
    else:
        assert number % 2 == 0
    for _ in range(number, 0):
        assert number  # expect: fully-rotten empty-loop error


@pytest.mark.asyncio
async def test_asyncio_tasks():
    async def finishes():
        await asyncio.sleep(0)
        assert ONE == 1

    async def is_cancelled():
        await asyncio.sleep(60)
        assert ONE == 2  # expect: fully-rotten never-called error

    async def fails_unseen():
        assert ONE == 2  # expect: swallowed-failure caught error

    task = asyncio.ensure_future(is_cancelled())
    await asyncio.gather(finishes(), fails_unseen(), return_exceptions=True)
    task.cancel()


def test_numpy():
    for row in np.zeros((0, 2)):
        np.testing.assert_allclose(row, 1)  # expect: fully-rotten empty-loop error


@pytest.mark.flaky(reruns=1)
def test_passes_when_run_again():
    attempts.append(1)
    assert len(attempts) == 2


def test_a_function_is_pickled_for_another_interpreter():
    def work():
        assert ONE == 1

    program = "import pickle, sys; pickle.load(sys.stdin.buffer)()"
    subprocess.run([sys.executable, "-I", "-c", program], input=cloudpickle.dumps(work), check=True)


def test_a_function_is_pickled_for_this_interpreter():
    def work():
        assert ONE == 1

    cloudpickle.loads(cloudpickle.dumps(work))()


def test_source_runs_in_another_interpreter():
    def work():
        assert len("x") == 1

    run_elsewhere(work)


def run_elsewhere(function):
    program = f"if True:\n{inspect.getsource(function)}    {function.__name__}()"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_source_is_compiled_again():
    def work():
        assert len("x") == 1

    exec(f"if True:\n{inspect.getsource(work)}    work()")


def test_code_is_marshalled():
    def work():
        assert ONE == 1

    assert marshal.dumps(work.__code__)


def test_an_adapter_really_has_called_once(requests_mock=mock.Mock(called_once=True)):
    assert requests_mock.called_once


@pytest.mark.forked
def test_the_whole_test_is_forked():
    try:
        assert ONE == 2  # expect: swallowed-failure caught error
    except Exception:
        pass


def jit(function):
    assert not any(isinstance(constant, set) for constant in function.__code__.co_consts)
    return function


def test_a_compiled_function_gets_no_probe():
    @jit
    def kernel(number):
        assert number

    assert kernel  # expect: cannot-fail never-exercised warning


def test_match():
    match ONE:
        case 1:
            assert ONE
        case _:
            assert not ONE  # expect: context-dependent other-branch-asserted note
