"""The code under test."""


def charge(amount, log=None):
    if log is not None:
        log.append(amount)
    if amount < 0:
        raise ValueError("negative amount")
    return amount


def refunds():
    return iter(())


def notify(listener):
    """Swallows whatever its listener raises."""
    try:
        listener(1)
    except Exception:
        pass


def subscribe(listener):
    pass
