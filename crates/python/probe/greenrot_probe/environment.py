"""Keeps the probe on PYTHONPATH for launchers and workers, and off it for tests."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from types import ModuleType
    from typing import Any


class Environment:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def hide(self) -> None:
        """From here on, children of this process start as they would without greenrot."""
        remove_entry("PYTHONPATH", self.folder)
        remove_entry("PATH", os.path.join(self.folder, "shims"))

    def restore(self) -> None:
        os.environ["PYTHONPATH"] = self.path_for(os.environ)

    def path_for(self, variables: Mapping[str, str]) -> str:
        path = variables.get("PYTHONPATH")
        others = path.split(os.pathsep) if path else []
        return os.pathsep.join([self.folder] + [it for it in others if it != self.folder])

    def follow_launcher(self, _launcher: ModuleType) -> None:
        """Keeps the probe on PYTHONPATH under launchers like tox, which rebuild the environment."""
        import functools
        import subprocess

        start = subprocess.Popen.__init__

        @functools.wraps(start)
        def start_with_probe(process: Any, *args: Any, **options: Any) -> None:
            variables = options.get("env")
            if variables is not None and self.folder in os.environ.get("PYTHONPATH", ""):
                options["env"] = {**variables, "PYTHONPATH": self.path_for(variables)}
            start(process, *args, **options)

        subprocess.Popen.__init__ = start_with_probe  # type: ignore[method-assign,assignment]


def remove_entry(variable: str, entry: str) -> None:
    entries = os.environ.get(variable, "").split(os.pathsep)
    others = [other for other in entries if other != entry]
    if not others:
        del os.environ[variable]
    elif others != entries:
        os.environ[variable] = os.pathsep.join(others)
