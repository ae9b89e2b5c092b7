"""Gives the instrumented code of a planned file.

The code is cached in greenrot's own folder. Python's and pytest's caches are bypassed for such a
file, so a plain run never loads instrumented code, and this run never loads plain code.
"""

from __future__ import annotations

import sys
from _ast import PyCF_ONLY_AST
from binascii import crc32
from marshal import dumps, loads

from .instrument import bind, instrument
from .system import join, read, write_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from .plan import PlannedFile
    from .recorder import Recorder

    Rewrite = Callable[[Any, bytes], None]


class Compiler:
    def __init__(self, recorder: Recorder, cache: str) -> None:
        self.recorder = recorder
        self.cache = cache

    def code(
        self,
        filename: str,
        compile_plainly: Callable[[], object],
        rewriter: str = "",
        rewrite: Rewrite | None = None,
    ) -> CodeType | None:
        """Returns the instrumented code, or None if the file must be loaded unchanged.

        `compile_plainly` is called to emit the warnings that a plain run would. `rewrite` changes
        the tree after instrumentation, and `rewriter` identifies it in the cache key.
        """
        file = self.recorder.plan.find(filename)
        if file is None:
            return None
        try:
            source = read(filename)
            if crc32(source) != file.checksum:
                self.recorder.unobserved(file.path, "the file changed during the run")
                return None
            variant = f"{sys.implementation.cache_tag}-{sys.flags.optimize}{rewriter}"
            path = join(self.cache, f"{file.cache_key}.{variant}")
            entry = load(path, filename) or build(path, filename, source, file, rewrite)
            warns, unwatched, code = entry
            if warns:
                compile_plainly()
            code = bind(code, self.recorder.hits)
        except Exception as error:
            cause = f"the probe could not compile the file ({type(error).__name__})"
            self.recorder.unobserved(file.path, cause)
            return None
        self.recorder.watching(file, unwatched, bool(sys.flags.optimize) and rewrite is None)
        return code


def load(path: str, filename: str) -> tuple[bool, list[int], CodeType] | None:
    try:
        header, entry = loads(read(path))
    except (OSError, EOFError, ValueError, TypeError):
        return None
    return entry if header == (sys.version, filename) else None


def build(
    path: str, filename: str, source: bytes, file: PlannedFile, rewrite: Rewrite | None
) -> tuple[bool, list[int], CodeType]:
    import warnings

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        tree: Any = compile(source, filename, "exec", PyCF_ONLY_AST, dont_inherit=True)
        unwatched = instrument(tree, file, lambda: rewrite(tree, source) if rewrite else None)
        code = compile(tree, filename, "exec", dont_inherit=True)
    entry = bool(caught), unwatched, code
    try:
        write_whole(path, dumps(((sys.version, filename), entry)))
    except OSError:
        pass
    return entry
