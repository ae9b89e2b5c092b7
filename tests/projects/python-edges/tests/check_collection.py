ONE = 1


class TestWithInit:  # expect: never-run not-collected error
    def __init__(self):
        self.one = 1

    def test_one(self):
        assert self.one == 2


class MisnamedTests:  # expect: never-run not-collected error
    def test_one(self):
        assert ONE == 2


class SharedTests:
    def test_one(self):
        assert ONE == 1


class TestTwice:  # expect: never-run shadowed error
    def test_one(self):
        assert ONE == 2


class TestTwice(object):
    def test_two(self):  # expect: never-run shadowed error
        assert ONE == 2

    def test_two(self):
        assert ONE == 1


class TestExtended:
    def test_one(self):
        assert ONE == 1


class TestExtended(TestExtended, SharedTests):
    pass


class TestSwitchedOff:
    __test__ = False

    def test_one(self):
        assert ONE == 2


if ONE == 2:

    def test_alternative():
        assert ONE == 2

else:

    def test_alternative():
        assert ONE == 1
