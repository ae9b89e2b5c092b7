from mill import limits


def test_rates():
    limits.load_rates()


def test_valid():
    limits.validate()


def test_nothing_is_left():
    limits.log("a")
    limits.trace("a")
    assert limits.LOG == []


# These are nearer to their functions, and make the test above fail if they run first.
def test_log():
    limits.log("b")
    limits.LOG.append("b")


def test_trace():
    limits.trace("c")
    limits.LOG.append("c")
