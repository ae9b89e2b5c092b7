"""Reads what greenrot wants watched. `src/lang/python/plan.rs` writes it."""

from __future__ import annotations

import os

from .rerun import tests_left_out
from .system import basename, join, read, realpath, sleep

FIELDS = 7
POLL_SECONDS = 0.002


class PlannedFile:
    def __init__(self, fields: list[str], edits_path: str) -> None:
        self.path, self.hash, self.cache_key = fields[:3]
        self.checksum, self.base, self.edits_start, self.edits_size = map(int, fields[3:])
        self.edits_path = edits_path

    def edits(self) -> list[tuple[str, tuple[int, ...], int]]:
        """Each is a letter for its kind, the position of a node, and a point."""
        text = read(self.edits_path, self.edits_start, self.edits_size).decode()
        rows = (line.split() for line in text.splitlines())
        return [(row[0], tuple(map(int, row[2:])), int(row[1])) for row in rows]


class Plan:
    """greenrot reads the sources while Python starts, so the index comes later than the outline."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.root, self.traces, *names = read(join(folder, "outline")).decode().split("\0")
        self.names = set(names)
        self.edits_path = join(folder, "edits")
        self.left_out = tests_left_out(folder)
        self.prefix = join(self.root, "")
        self.relative_paths: dict[str, str | None] = {}
        self.originals: dict[str, str | None] = {}
        self.fields: list[str] = []
        self.positions: dict[str, int] | None = None

    def index(self) -> dict[str, int]:
        if self.positions is None:
            self.fields = await_index(self.folder).decode().split("\0")[:-1]
            paths = self.fields[::FIELDS]
            self.positions = {path: position for position, path in enumerate(paths)}
            self.names = {path.rpartition("/")[2] for path in paths}
        return self.positions

    def relative(self, filename: str) -> str | None:
        """The path as greenrot spells it, if the file is the project's own."""
        if filename not in self.relative_paths:
            real = realpath(filename)
            inside = real.startswith(self.prefix) and not filename.startswith("<")
            path = real[len(self.prefix) :].replace(os.sep, "/") if inside else None
            self.relative_paths[filename] = None if "site-packages" in (path or "") else path
        return self.relative_paths[filename]

    def find(self, filename: str) -> PlannedFile | None:
        if basename(filename) not in self.names:
            return None
        path = self.relative(filename)
        position = None if path is None else self.index().get(path)
        return None if position is None else self.file_at(position)

    def file_at(self, position: int) -> PlannedFile:
        start = position * FIELDS
        return PlannedFile(self.fields[start : start + FIELDS], self.edits_path)

    def original_of(self, filename: str) -> str | None:
        """The project's file of test code that an installed one is a copy of."""
        if filename not in self.originals:
            _, installed, ending = filename.replace(os.sep, "/").rpartition("site-packages")
            paths = (path for path in self.index() if installed and f"/{path}".endswith(ending))
            self.originals[filename] = next(paths, None)
        return self.originals[filename]


def await_index(folder: str) -> bytes:
    """Empty if greenrot gave up, or is gone: the tests then run unwatched."""
    while True:
        pending = read_if_there(join(folder, "pending"))
        index = read_if_there(join(folder, "index"))
        if index is not None or pending is None:
            return index or b""
        sleep(POLL_SECONDS)


def read_if_there(path: str) -> bytes | None:
    try:
        return read(path)
    except OSError:
        return None
