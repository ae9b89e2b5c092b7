def is_even(number):
    if number % 2:
        raise AssertionError(f"{number} is odd")


def give_up(why):
    raise AssertionError(why)


def describe(number):
    return str(number)


async def is_eventually_even(number):
    assert number % 2 == 0


def is_small(number, exempt=True):
    if exempt:
        return
    assert number < 10  # expect: context-dependent branch-not-taken warning


class Checker:
    def is_odd(self, number):
        assert number % 2
