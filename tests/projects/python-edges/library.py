"""Production code."""


def assert_positive(number):
    assert number > 0


def quietly(callback):
    try:
        callback()
    except Exception:
        pass


class Field:
    def fail(self, key):
        raise ValueError(key)
