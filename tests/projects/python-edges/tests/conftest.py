import pytest

from tests.support.checks import Checker, is_even


@pytest.fixture
def even():
    return is_even


@pytest.fixture
def checker():
    yield Checker()


@pytest.fixture(scope="session")
def server():
    state = []
    yield state
    assert state == []


@pytest.fixture
def log():
    lines = []
    yield lines
    for line in lines:
        assert "error" not in line  # expect: fully-rotten empty-loop note
