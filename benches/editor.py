#!/usr/bin/env python3
"""Times `greenrot lsp` from a keystroke to its diagnostics.

It opens one file of a project, and adds a blank line at the top again and again. Nothing is saved.
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any


class Server:
    def __init__(self, greenrot: Path) -> None:
        process = subprocess.Popen([greenrot, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        self.process, self.input, self.output = process, process.stdin, process.stdout

    def send(self, method: str, params: object, **rest: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def receive(self) -> Any:
        length = int(self.output.readline().split(b":")[1])
        self.output.readline()
        return json.loads(self.output.read(length))

    def milliseconds(self, method: str, version: int, params: object) -> float:
        start = time.perf_counter()
        self.send(method, params)
        while self.receive().get("params", {}).get("version") != version:
            pass
        return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("file", help="relative to the project")
    parser.add_argument("--keystrokes", type=int, default=100)
    options = parser.parse_args()
    root = options.project.resolve()
    uri, text = (root / options.file).as_uri(), (root / options.file).read_text()

    server = Server(options.greenrot.resolve())
    server.send("initialize", {"rootUri": root.as_uri(), "capabilities": {}}, id=1)
    server.receive()
    server.send("initialized", {})
    opened = {"textDocument": {"uri": uri, "languageId": "", "version": 0, "text": text}}
    first = server.milliseconds("textDocument/didOpen", 0, opened)
    times = []
    for version in range(1, options.keystrokes + 1):
        document, change = {"uri": uri, "version": version}, {"text": "\n" * version + text}
        changed = {"textDocument": document, "contentChanges": [change]}
        times.append(server.milliseconds("textDocument/didChange", version, changed))
    server.send("shutdown", None, id=2)
    server.send("exit", None)
    server.process.wait()

    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    lines = len(text.splitlines())
    print(f"{lines} lines: open {first:.0f} ms, keystroke {median:.0f} ms (95%: {slow:.0f} ms)")


if __name__ == "__main__":
    main()
