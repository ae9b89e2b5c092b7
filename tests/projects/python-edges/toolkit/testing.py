"""What the product offers to its users' tests."""


def eq_(left, right):
    assert left == right


def make_one(wanted):
    assert wanted
    return 1
