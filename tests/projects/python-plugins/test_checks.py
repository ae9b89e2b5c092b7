import pytest
import pytest_check
from inline_snapshot import snapshot
from pytest_check import check


def test_group():
    with pytest.RaisesGroup(ValueError):
        raise ExceptionGroup("all", [ValueError()])


def test_snapshot():
    assert sum([4, 7]) == snapshot(11)


def test_object():
    check.is_not_none("tea".title())


def test_each_way_to_a_check(check):
    for line in "".splitlines():
        pytest_check.less(len(line), 40)  # expect: fully-rotten empty-loop error
        check.equal(line, "tea")  # expect: fully-rotten empty-loop error
