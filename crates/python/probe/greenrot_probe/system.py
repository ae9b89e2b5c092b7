"""System functions captured at start-up, because tests mock `os` and `open`."""

from __future__ import annotations

import os
from _io import FileIO
from _thread import get_ident
from os import O_APPEND, O_CREAT, O_WRONLY, close, getpid, replace, urandom, write
from os import open as open_descriptor
from time import sleep

__all__ = [
    "append",
    "basename",
    "child_activity",
    "get_ident",
    "getpid",
    "isfile",
    "join",
    "read",
    "realpath",
    "relpath",
    "sleep",
    "unique_name",
    "write_whole",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any


def private_copy(module: ModuleType) -> Any:
    """Copies a module and rebinds its functions to the copy, so that no mock affects them."""
    copy = type(module)(module.__name__)
    names = vars(copy)
    names.update(vars(module))
    function: Any = type(private_copy)
    for name, value in vars(module).items():
        if type(value) is function and value.__globals__ is vars(module):
            parts = (value.__code__, names, name, value.__defaults__, value.__closure__)
            names[name] = function(*parts)
            names[name].__kwdefaults__ = value.__kwdefaults__
    return copy


paths = private_copy(os.path)
paths.os = private_copy(os)
basename, join, realpath, relpath = paths.basename, paths.join, paths.realpath, paths.relpath
isfile = paths.isfile

try:
    from resource import RUSAGE_CHILDREN, getrusage

    def child_activity() -> float:
        """A figure that changes whenever a child process has ended."""
        return getrusage(RUSAGE_CHILDREN).ru_minflt

except ImportError:

    def child_activity() -> float:
        return 0


APPEND = O_WRONLY | O_CREAT | O_APPEND | getattr(os, "O_BINARY", 0)


def unique_name() -> str:
    return f"{getpid()}-{urandom(4).hex()}"


def read(path: str, start: int = 0, size: int = -1) -> bytes:
    with FileIO(path) as file:
        file.seek(start)
        return file.read(size)


def append(path: str, data: bytes) -> int:
    """Keeps no descriptor open: tests close descriptors, and count them."""
    descriptor = open_descriptor(path, APPEND, 0o666)
    try:
        return write(descriptor, data)
    finally:
        close(descriptor)


def write_whole(path: str, data: bytes) -> None:
    draft = f"{path}.{unique_name()}"
    if append(draft, data) == len(data):
        replace(draft, path)
