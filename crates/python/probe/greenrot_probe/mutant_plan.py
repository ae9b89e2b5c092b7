"""Reads which functions `mutate` wants to switch. `catalog.rs` writes these records."""

from __future__ import annotations

from .plan import parse_json
from .system import basename, join, read, realpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypedDict

    class Function(TypedDict):
        number: int
        name: str
        line: int
        generator: bool

    class File(TypedDict):
        path: str
        functions: list[Function]


class MutantPlan:
    def __init__(self, path: str) -> None:
        plan = parse_json(read(path))
        self.root: str = plan["root"]
        self.traces: str = plan["traces"]
        self.count: int = plan["count"]
        self.by_name: dict[str, list[File]] = {}
        for file in plan["files"]:
            self.by_name.setdefault(basename(file["path"]), []).append(file)

    def find(self, path: str) -> File | None:
        """The project's file that is at this path, or of which it is an installed copy."""
        namesakes = self.by_name.get(basename(path))
        if not namesakes:
            return None
        path = realpath(path)
        for file in namesakes:
            if path == join(self.root, file["path"]):
                return file
        try:
            source = read(path)
            copies = [it for it in namesakes if read(join(self.root, it["path"])) == source]
        except OSError:
            return None
        return max(copies, key=lambda it: common_ending(it["path"], path), default=None)


def common_ending(one: str, other: str) -> int:
    """How many names at the ends of two paths are the same."""
    pairs = list(zip(reversed(one.split("/")), reversed(other.split("/"))))
    return next((at for at, (a, b) in enumerate(pairs) if a != b), len(pairs))
