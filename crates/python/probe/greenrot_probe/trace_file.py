"""Writes this process's records, as `docs/trace-format.md` describes them."""

from __future__ import annotations

from _json import encode_basestring_ascii
from _thread import RLock

from .system import append, join, unique_name

MOST_MESSAGE_CHARACTERS = 2000


def encode(value: object) -> str:
    """Encodes JSON without the `json` module, which tests mock or expect not to be imported."""
    if isinstance(value, str):
        # Escape lone surrogates, which are not valid in JSON.
        return encode_basestring_ascii(value.encode("utf-8", "backslashreplace").decode())
    if isinstance(value, dict):
        fields = [f'"{key}":{encode(item)}' for key, item in value.items() if item is not None]
        return "{" + ",".join(fields) + "}"
    if isinstance(value, list):
        if value and isinstance(value[0], int):
            return repr(value)
        return "[" + ",".join(map(encode, value)) + "]"
    return repr(value).lower()


def shorten(message: str) -> str:
    return message[:MOST_MESSAGE_CHARACTERS]


class TraceFile:
    """This process's trace. The file is created on the first write."""

    def __init__(self, folder: str, files: list[dict[str, object]]) -> None:
        self.name = unique_name()
        self.path = join(folder, self.name + ".jsonl")
        self.lock = RLock()
        self.pending = b""
        self.queue({"type": "process", "format": 1})
        for record in files:
            self.queue(record)

    def queue(self, record: dict[str, object]) -> None:
        self.queue_line(encode(record))

    def queue_line(self, line: str) -> None:
        with self.lock:
            self.pending += f"{line}\n".encode()

    def write(self, record: dict[str, object]) -> None:
        self.queue(record)
        self.send()

    def send(self) -> None:
        """Writes the queued records. Whatever cannot be written is retried on the next call."""
        with self.lock:
            data, self.pending = self.pending, b""
            try:
                written = append(self.path, data)
            except OSError:
                written = 0
            self.pending = data[written:] + self.pending
