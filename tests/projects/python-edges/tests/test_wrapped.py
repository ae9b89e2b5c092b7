"""Failures that reach the test in another form, which it checks."""

from concurrent.futures import ThreadPoolExecutor

import pytest


def wrap(job):
    try:
        job()
    except Exception as error:
        raise RuntimeError("the job failed") from error


def is_one(number):
    assert number == 1  # expect: swallowed-failure caught warning


def test_wrapped():
    def job():
        assert len("ab") == 3  # expect: swallowed-failure caught warning

    with pytest.raises(RuntimeError):
        wrap(job)


def test_read_from_a_broad_raises():
    with pytest.raises(Exception) as caught:
        is_one(2)
    assert "2 == 1" in str(caught.value)


def test_read_from_a_future():
    def job():
        assert len("ab") == 3  # expect: swallowed-failure other-thread warning

    with ThreadPoolExecutor() as pool:
        assert pool.submit(job).exception() is not None


SHELF = []


@pytest.fixture(params=["bare", pytest.param("stocked", marks=pytest.mark.skip)])
def shop(request):
    SHELF[:] = ["tea"] if request.param == "stocked" else []
    return request.param


def test_a_skipped_case_of_a_fixture_may_change_shared_state(shop):
    assert shop
    for item in SHELF:
        assert item  # expect: fully-rotten empty-loop note
