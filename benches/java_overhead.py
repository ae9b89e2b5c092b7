#!/usr/bin/env python3
"""Times `greenrot check` against plain `mvn test` in a Maven project that is already compiled.

`--peers` adds JaCoCo, and `check` without its cache. JaCoCo only records here: the time for its
report is not counted, and the time for greenrot's is.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from rounds import STATE, Command, checking, compare

JACOCO = "org.jacoco:jacoco-maven-plugin:0.8.16:prepare-agent"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("project", type=Path)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--peers", action="store_true")
    options, for_maven = parser.parse_known_args()
    maven = ["mvn", "--batch-mode", "--quiet", *for_maven]
    check = checking(options.greenrot, [*maven, "test"])
    commands = [Command("plain", [*maven, "test"]), Command("check", check)]
    with tempfile.TemporaryDirectory() as scratch:
        coverage = Path(scratch) / "jacoco.exec"
        if options.peers:
            jacoco = ["-Djacoco.skip=false", f"-Djacoco.destFile={coverage}", JACOCO]
            commands.append(Command("JaCoCo", [*maven, *jacoco, "test"]))
            commands.append(Command("check, cold", check, without=[STATE]))
        print(compare(commands, options.project, options.rounds))
        if options.peers and not coverage.exists():
            sys.exit("this build's argLine kept JaCoCo out, so its ratio means nothing")


if __name__ == "__main__":
    main()
