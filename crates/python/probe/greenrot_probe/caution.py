"""Keeps errors in the probe, as after a runner's upgrade, from failing the user's tests."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .recorder import Recorder


class Caution:
    """A `with` block that catches exceptions and reports them to greenrot instead of the runner."""

    def __init__(self, recorder: Recorder, runner: str) -> None:
        self.recorder = recorder
        self.runner = runner

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if not isinstance(error, Exception):
            return False
        self.recorder.partial()
        self.recorder.unobserved(repr(error), f"the probe could not follow {self.runner}")
        return True
