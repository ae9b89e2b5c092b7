import sys

import pytest
from checks import all_positive


def test_some_numbers():
    all_positive([1, 2])


def test_python_2():
    if sys.version_info < (3,):
        assert 1 / 2 == 0  # expect: context-dependent environment warning


@pytest.mark.skip(reason="a skipped test was not left out of the shards")
def test_skipped():
    assert 1 + 1 == 3
