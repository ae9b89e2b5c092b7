"""Hooks into `SourceFileLoader`, so it works whichever finder locates a module.

The hooks are descriptors that return the original method for files of no interest. So they add no
frame to a traceback, and leave `sys.meta_path` and each module's loader unchanged.
"""

from __future__ import annotations

import sys
from _frozen_importlib_external import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any


class GetCode:
    def __init__(self, code: Callable[[str, Callable[[], Any]], Any]) -> None:
        """`code` gets a path and a way to compile it plainly. None leaves the file alone."""
        self.code = code
        self.original: Any = SourceFileLoader.get_code

    def __get__(self, loader: Any, owner: type | None = None) -> Any:
        original = self.original.__get__(loader, owner)
        # A subclass may compile in a way of its own.
        if type(loader) is not SourceFileLoader or not isinstance(loader.path, str):
            return original
        code = self.code(loader.path, lambda: original(loader.name))
        return original if code is None else lambda fullname: code


class ExecModule:
    def __init__(self, hooks: dict[str, Callable[[ModuleType], None]]) -> None:
        self.hooks = hooks
        self.original: Any = SourceFileLoader.exec_module

    def __get__(self, loader: Any, owner: type | None = None) -> Any:
        original = self.original.__get__(loader, owner)
        hook = self.hooks.get(getattr(loader, "name", ""))
        if hook is None:
            return original

        def exec_module(module: ModuleType) -> None:
            original(module)
            hook(module)

        return exec_module


def is_hooked() -> bool:
    return hasattr(vars(SourceFileLoader).get("get_code"), "find_hits")


def hook(get_code: GetCode, after_import: dict[str, Callable[[ModuleType], None]]) -> None:
    loader: Any = SourceFileLoader
    loader.get_code = get_code
    loader.exec_module = ExecModule(after_import)
    # A `.pth` file may have imported some of them already.
    for name, run in after_import.items():
        if name in sys.modules:
            run(sys.modules[name])
