#!/usr/bin/env python3
"""Times `greenrot check` against a plain test command, in a project that has its packages.

`--coverage` names the same command in the runner's own coverage mode, which is then timed too.
"""

import argparse
import shlex
from pathlib import Path

from rounds import Command, checking, compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("command", type=shlex.split)
    parser.add_argument("--coverage", type=shlex.split, metavar="COMMAND")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    plain = options.command
    commands = [Command("plain", plain), Command("check", checking(options.greenrot, plain))]
    if options.coverage:
        commands.append(Command("coverage", options.coverage))
    print(compare(commands, options.project, options.rounds))


if __name__ == "__main__":
    main()
