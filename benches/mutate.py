#!/usr/bin/env python3
"""Times `greenrot mutate` against a plain test run and a peer, and prints a Markdown table row.

    mutate.py GREENROT PROJECT --peer mutmut -- .venv/bin/python -m pytest -q
    mutate.py GREENROT PROJECT --peer descartes -- mvn -o -q -B test

The three run one after another. Both tools start without a cache or a history, and have the same
number of workers. A mutant counts only if tests were run against it.

mutmut must be installed beside the first word of the test command. Descartes must be in Maven's
local repository: if Maven Central lacks that version, run `mvn install` in its source. `--prepare`
downloads PIT and stops, so that the rest can run with no network.
"""

from __future__ import annotations

import argparse
import csv
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from rounds import STATE, Command

DESCARTES = "1.3.3"
PIT = "1.30.2"
PIT_JUNIT5 = "1.2.3"
PLUGIN = """
<plugin xmlns="{namespace}">
  <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>{pit}</version>
  <configuration>
    <mutationEngine>descartes</mutationEngine><skipFailingTests>true</skipFailingTests>
  </configuration>
  <dependencies>{dependencies}</dependencies>
</plugin>
"""
DEPENDENCY = (
    "<dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>"
)
COLUMNS = [
    *["project", "plain, s", "greenrot, s", "mutants", "peer", "peer, s", "peer's mutants"],
    *["greenrot / plain", "peer / greenrot"],
]


@dataclass
class Result:
    seconds: float
    mutants: int


def plain_seconds(options: argparse.Namespace) -> float:
    """The first run is not counted, so that nobody pays for compiling the project."""
    plain = Command("plain", options.command)
    plain.seconds(options.project)
    return statistics.median(plain.seconds(options.project) for _ in range(3))


def run_greenrot(options: argparse.Namespace, scratch: Path) -> Result:
    report = options.report.resolve() if options.report else scratch / "greenrot.json"
    words = [str(options.greenrot.resolve()), "mutate", "--jobs", str(options.jobs)]
    words += ["--fail-on", "never", "--format", "json", "--output", str(report)]
    command = Command("greenrot", [*words, "--", *options.command], without=[STATE])
    try:
        seconds = command.seconds(options.project)
    finally:
        shutil.rmtree(options.project / STATE, ignore_errors=True)
    functions = json.loads(report.read_text(encoding="utf-8"))["functions"]
    replacements = [it for function in functions for it in function.get("replacements", [])]
    return Result(seconds, sum(it["noticed"] is not None for it in replacements))


@contextmanager
def maven_with_descartes(options: argparse.Namespace) -> Iterator[list[str]]:
    """The test command, changed to run PIT from a copy of the POM that has the plug-in."""
    text = (options.project / "pom.xml").read_bytes()
    pom = ElementTree.fromstring(text)
    namespace = pom.tag[1:].partition("}")[0] if pom.tag.startswith("{") else ""
    ElementTree.register_namespace("", namespace)
    plugins = pom
    for name in ("build", "plugins"):
        tag = f"{{{namespace}}}{name}" if namespace else name
        found = plugins.find(tag)
        plugins = ElementTree.SubElement(plugins, tag) if found is None else found
    needs = [("eu.stamp-project", "descartes", options.descartes)]
    if b"junit-jupiter" in text:
        needs.append(("org.pitest", "pitest-junit5-plugin", PIT_JUNIT5))
    dependencies = "".join(DEPENDENCY.format(*it) for it in needs)
    plugin = PLUGIN.format(namespace=namespace, pit=options.pit, dependencies=dependencies)
    plugins.append(ElementTree.fromstring(plugin))
    # Maven takes the project's folder from where the POM is, so the copy must be beside it.
    with tempfile.NamedTemporaryFile(dir=options.project, prefix="pit-", suffix=".xml") as copy:
        copy.write(ElementTree.tostring(pom))
        copy.flush()
        maven = [word for word in options.command if word != "test"]
        yield [*maven, "-f", copy.name, "test-compile", "org.pitest:pitest-maven:mutationCoverage"]


def download_pit(options: argparse.Namespace) -> None:
    with maven_with_descartes(options) as maven:
        online = [word for word in maven if word not in ("-o", "--offline")]
        Command("download", [*online, "-DskipPitest"]).seconds(options.project)


def run_descartes(options: argparse.Namespace, scratch: Path) -> Result:
    """PIT keeps no history unless it is asked to."""
    settings = [f"-Dthreads={options.jobs}", "-DoutputFormats=CSV", f"-DreportsDirectory={scratch}"]
    # Descartes crashes on the module descriptor of a multi-release jar.
    settings.append("-DexcludedClasses=*module-info,META-INF.*")
    with maven_with_descartes(options) as maven:
        words = [*maven, *settings, *options.for_pit]
        seconds = Command("Descartes", words).seconds(options.project)
    with (scratch / "mutations.csv").open(encoding="utf-8", errors="replace") as lines:
        endings = [row[5] for row in csv.reader(lines, quoting=csv.QUOTE_NONE) if len(row) > 5]
    return Result(seconds, sum(ending != "NO_COVERAGE" for ending in endings))


def run_mutmut(options: argparse.Namespace, scratch: Path) -> Result:
    mutmut = str(Path(options.command[0]).with_name("mutmut"))
    mutants = options.project / "mutants"
    try:
        words = [mutmut, "run", "--max-children", str(options.jobs)]
        seconds = Command("mutmut", words).seconds(options.project)
        Command("counts", [mutmut, "export-cicd-stats"]).seconds(options.project)
        counts = json.loads((mutants / "mutmut-cicd-stats.json").read_text())
    finally:
        # This is mutmut's cache, and a plain run would also collect the tests copied into it.
        shutil.rmtree(mutants, ignore_errors=True)
    endings = ("killed", "survived", "suspicious", "timeout", "segfault")
    return Result(seconds, sum(counts[ending] for ending in endings))


PEERS = {"descartes": run_descartes, "mutmut": run_mutmut}


def row(*cells: object) -> str:
    return "| " + " | ".join(str(cell) for cell in cells) + " |"


def measure(options: argparse.Namespace, scratch: Path) -> str:
    plain = plain_seconds(options)
    ours = None if options.without == "greenrot" else run_greenrot(options, scratch)
    peer = None if options.without == "peer" else PEERS[options.peer](options, scratch)
    return row(
        options.project.name,
        f"{plain:.1f}",
        *((f"{ours.seconds:.1f}", ours.mutants) if ours else ("", "")),
        options.peer,
        *((f"{peer.seconds:.1f}", peer.mutants) if peer else ("", "")),
        f"{ours.seconds / plain:.1f}" if ours else "",
        f"{peer.seconds / ours.seconds:.1f}" if ours and peer else "",
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("greenrot", type=Path)
    parser.add_argument("project", type=lambda it: Path(it).resolve())
    parser.add_argument("--peer", choices=PEERS, required=True)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--without", choices=["greenrot", "peer"], help="leave its cells empty")
    parser.add_argument("--report", type=Path, help="keep greenrot's JSON report in this file")
    parser.add_argument("--header", action="store_true", help="print the table's header first")
    parser.add_argument("--descartes", default=DESCARTES, metavar="VERSION")
    parser.add_argument("--pit", default=PIT, metavar="VERSION")
    parser.add_argument("--for-pit", action="append", default=[], help="as --for-pit=-DNAME=VALUE")
    parser.add_argument("--prepare", action="store_true")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    options.command = sys.argv[split + 1 :]
    if not options.command:
        parser.error("give the test command after `--`")
    if options.peer == "mutmut" and (options.project / "mutants").exists():
        parser.error("remove the project's `mutants` folder, so that mutmut starts with no cache")

    if options.prepare:
        if options.peer == "descartes":
            download_pit(options)
        return
    if options.header:
        print(row(*COLUMNS), row(*["---"] * len(COLUMNS)), sep="\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        print(measure(options, Path(scratch)))


if __name__ == "__main__":
    main()
