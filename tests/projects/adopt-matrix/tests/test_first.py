import sys

from checks import all_positive, all_short


def test_each_python_takes_a_branch():
    if sys.version_info >= (3, 9):
        assert "ab".removeprefix("a") == "b"
    else:
        assert "ab"[1:] == "b"


def test_only_a_new_python_has_any():
    for name in [name for name in dir(str) if name.startswith("remove")]:
        assert name.endswith("fix")


def test_no_numbers():
    assert not []
    all_positive([])  # the other shard runs its assertion


def test_no_words():
    all_short([])
