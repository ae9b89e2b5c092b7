"""Reads what greenrot wants watched. `front_end/plan.rs` writes these records."""

from __future__ import annotations

import os
from _json import make_scanner

from .system import basename, join, read, realpath, sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal, TypedDict

    class ChosenNames(TypedDict):
        files: list[str]
        whole: list[str]
        tests: list[tuple[str, str]]

    class Outline(TypedDict):
        root: str
        traces: str
        names: list[str]
        left_out: list[str] | None
        subset: ChosenNames | None

    class IndexEntry(TypedDict):
        hash: str
        cache_key: str
        checksum: int
        base: int
        edits_start: int
        edits_size: int

    class Edit(TypedDict):
        kind: Literal["before", "after", "expression", "guard", "callee", "look"]
        point: int
        at: list[int]
        # Only a look has these.
        path: list[str]
        question: str
        name: str


POLL_SECONDS = 0.002


class JsonOptions:
    strict = True
    parse_float, parse_int = float, int

    def __getattr__(self, hook: str) -> None:
        """No hook is set. Which hooks the scanner asks for depends on Python's version."""


def parse_json(data: bytes) -> Any:
    """Avoids the `json` module: tests mock it, or check that nothing has imported it."""
    options: Any = JsonOptions()
    return make_scanner(options)(data.decode(), 0)[0]


class PlannedFile:
    def __init__(self, path: str, entry: IndexEntry, edits_path: str) -> None:
        self.path, self.hash, self.cache_key = path, entry["hash"], entry["cache_key"]
        self.checksum, self.base = entry["checksum"], entry["base"]
        self.where_edits_are = edits_path, entry["edits_start"], entry["edits_size"]

    def edits(self) -> list[Edit]:
        edits: list[Edit] = parse_json(read(*self.where_edits_are))
        return edits


class Plan:
    """The outline exists at start-up. The index comes later, once greenrot has read the sources."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        outline: Outline = parse_json(read(join(folder, "outline")))
        self.root, self.traces = outline["root"], outline["traces"]
        self.names = set(outline["names"])
        self.edits_path = join(folder, "edits")
        left_out = outline["left_out"]
        self.left_out = None if left_out is None else frozenset(left_out)
        self.subset = outline["subset"]
        self.prefix = join(self.root, "")
        self.relative_paths: dict[str, str | None] = {}
        self.originals: dict[str, str | None] = {}
        self.entries: dict[str, IndexEntry] | None = None

    def index(self) -> dict[str, IndexEntry]:
        if self.entries is None:
            entries: dict[str, IndexEntry] = parse_json(await_index(self.folder) or b"{}")
            self.entries, self.names = entries, {path.rpartition("/")[2] for path in entries}
        return self.entries

    def relative(self, filename: str) -> str | None:
        """Returns the path relative to the project's root, or None if the file is not in it."""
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
        return self.file_at(path) if path is not None and path in self.index() else None

    def file_at(self, path: str) -> PlannedFile:
        return PlannedFile(path, self.index()[path], self.edits_path)

    def original_of(self, filename: str) -> str | None:
        """Returns the project's test file of which this file in `site-packages` is a copy."""
        if filename not in self.originals:
            _, installed, ending = filename.replace(os.sep, "/").rpartition("site-packages")
            paths = (path for path in self.index() if installed and f"/{path}".endswith(ending))
            self.originals[filename] = next(paths, None)
        return self.originals[filename]


def await_index(folder: str) -> bytes:
    """Waits for the index. It is empty if greenrot gave up, and the tests then run unwatched."""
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
