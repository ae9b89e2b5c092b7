import pytest


def test_on_the_cause():
    for item in []:  # greenrot: allow(fully-rotten) on the cause
        assert item


def test_above():
    # greenrot: allow(empty-loop) on the line above
    # and more words about it
    for item in []:
        assert item


def test_on_the_site():
    for item in []:
        assert item  # noqa: S101  # greenrot: allow(Fully_Rotten) on the only site


# greenrot: allow(fully-rotten) on the test
@pytest.mark.parametrize("items", [[]])
def test_on_the_test(items):
    for item in items:
        assert item


def test_wrapped():
    for item in (
        []
    ):  # greenrot: allow(fully-rotten) after a wrapped line
        assert item


def test_smoke():
    print()
    print()  # greenrot: allow(no-assertion) inside


def test_no_reason():  # greenrot: allow(empty)
    pass


class TestAll:  # greenrot: allow(fully-rotten) on the class
    def test_method(self):
        for item in []:
            assert item


def test_one_site_of_two():
    for item in []:
        assert item  # greenrot: allow(fully-rotten) one of two
        assert item > 1  # expect: fully-rotten empty-loop error


def test_in_a_string():
    text = """
    # greenrot: allow(fully-rotten) in a string
    """
    for item in "# greenrot: allow(fully-rotten) here too"[:0]:
        assert item in text  # expect: fully-rotten empty-loop error


def test_other_names():
    # greenrot: allow(fuly-rotten) misspelt
    for item in []:  # greenrot: allow(missed-skip) another kind
        assert item  # expect: fully-rotten empty-loop error


def test_mended():
    for item in [1]:  # greenrot: allow(fully-rotten) long mended
        assert item


@pytest.mark.skip
def test_skipped_here():
    for item in []:  # greenrot: allow(fully-rotten) needed where it runs
        assert item


def check(items):
    for item in items:
        assert item  # expect: fully-rotten empty-loop error


def test_allowed_caller():  # greenrot: allow(fully-rotten) for this caller alone
    check([])


def test_plain_caller():
    check([])
