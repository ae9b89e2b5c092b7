import functools

QUEUE = [1, 2]
LOG = []


# Emptied, this makes the import loop for ever.
def drain():  # verdict: tested
    QUEUE.pop()


while QUEUE:
    drain()


# Only `validate` checks the results of these two, so they must not be tried together with it.
def load_limits():  # verdict: tested
    return dict(sacks=3)


@functools.cache
def load_rates():  # verdict: tested
    return dict(rye=2)


LIMITS = load_limits()


def validate():  # verdict: pseudo-tested
    if not LIMITS or not load_rates():
        raise ValueError("not set up")


def log(line):  # verdict: pseudo-tested
    print(line)


def trace(line):  # verdict: pseudo-tested
    print(line)
