import contextlib
import threading
from pathlib import Path

HOOKS = []
COMMANDS = {}
SEEN = []


def command(function):  # verdict: tested
    COMMANDS[function.__name__] = function
    return function


def announce_module():  # verdict: pseudo-tested
    SEEN.append(__name__)


announce_module()


@command
def grind(grain):  # verdict: tested
    def fine(name):  # verdict: tested
        return "fine " + name

    return fine(grain)


# Emptied together, these two cancel out. Alone, `unhook` is missed by a later test.
def hook(name):  # verdict: pseudo-tested
    HOOKS.append(name)


def unhook(name):  # verdict: tested
    HOOKS[:] = [it for it in HOOKS if it != name]


def open_store(store):  # verdict: tested
    store["open"] = True


def weigh(store):  # verdict: tested
    return len(store) + 2


@contextlib.contextmanager
def quietly():  # verdict: pseudo-tested
    SEEN.append("quiet")
    yield
    SEEN.pop()


# The first run leaves this file in the project.
def write_report():  # verdict: tested
    Path("report.txt").write_text("done")


# Emptied, this leaves its caller waiting for ever, without using the processor.
def release(event: threading.Event):  # verdict: tested
    event.set()
