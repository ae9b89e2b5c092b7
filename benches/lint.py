#!/usr/bin/env python3
"""Times `greenrot lint` beside ruff, on the same Python files.

Both get the folder or the files that are named. ruff runs its default rules, with no cache and
none of the project's settings.
"""

import argparse
from pathlib import Path

from rounds import Command, compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("paths", nargs="+", help="relative to the project")
    parser.add_argument("--ruff", default="ruff")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    ruff = [options.ruff, "check", "--isolated", "--no-cache", "--quiet", "--exit-zero"]
    lint = [str(options.greenrot.resolve()), "lint", "--fail-on", "never"]
    commands = [Command("ruff", ruff + options.paths), Command("lint", lint + options.paths)]
    print(compare(commands, options.project, options.rounds))


if __name__ == "__main__":
    main()
