#!/usr/bin/env python3
"""Measures PIT's mutation score of the suites that `greenrot generate` writes for ten classes.

Maven brings PIT and the three libraries into the work folder; `--prepare` stops after that, so that
the rest can run with no network. A class that has a result in the work folder is not run again.
"""

import argparse
import csv
import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ["org.pitest:pitest-command-line:1.17.4", "junit:junit:4.13.2"]
LIBRARIES = {
    "commons-cli:commons-cli:1.9.0": ["cli.DefaultParser", "cli.HelpFormatter", "cli.Option"],
    "org.apache.commons:commons-csv:1.10.0": ["csv.CSVParser", "csv.CSVRecord", "csv.Lexer"],
    "org.apache.commons:commons-lang3:3.14.0": [
        "lang3.Range",
        "lang3.math.Fraction",
        "lang3.reflect.FieldUtils",
        "lang3.text.StrTokenizer",
    ],
}


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"`{' '.join(words)}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def jars(folder: Path, artifacts: list[str]) -> str:
    """The classpath of these artifacts and of what they need."""
    if not (folder / "jars").exists():
        folder.mkdir(parents=True, exist_ok=True)
        form = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
        needs = "".join(f"<dependency>{form.format(*a.split(':'))}</dependency>" for a in artifacts)
        (folder / "pom.xml").write_text(
            f"<project><modelVersion>4.0.0</modelVersion>{form.format('bench', 'bench', 1)}"
            f"<dependencies>{needs}</dependencies></project>"
        )
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        run("mvn", "-q", "-f", folder / "pom.xml", goal, "-DoutputDirectory=jars")
    return ":".join(str(jar) for jar in sorted((folder / "jars").iterdir()))


def score(
    name: str, library: str, tools: str, folder: Path, arguments: argparse.Namespace
) -> dict[str, int]:
    options = f"--budget {arguments.budget} --seed {arguments.seed} --framework junit4 --force"
    command = [arguments.greenrot, "generate", name, "--classpath", library, "--out", folder]
    (suite,) = json.loads(run(*command, *options.split(), "--format", "json"))["classes"]
    classes = folder / "classes"
    run(
        "javac",
        "-J-XX:TieredStopAtLevel=1",
        "-d",
        classes,
        "-cp",
        f"{library}:{tools}",
        suite["file"],
    )
    # PIT needs Commons Lang itself, so the library under test comes first.
    classpath = f"{classes}:{library}:{tools}"
    run(
        *["java", "-XX:TieredStopAtLevel=1", "-cp", classpath],
        "org.pitest.mutationtest.commandline.MutationCoverageReport",
        *["--targetClasses", f"{name},{name}$*", "--targetTests", f"{name}GeneratedTest"],
        *["--mutableCodePaths", library.replace(":", ","), "--sourceDirs", folder],
        *["--reportDir", folder, "--outputFormats", "CSV", "--timeoutConst", "500"],
        # PIT adds fields to the class, so a test that counts them fails; it then kills nothing.
        *["--skipFailingTests", "true"],
        *["--jvmArgs", "-XX:TieredStopAtLevel=1,-XX:+UseSerialGC,-Xmx256m"],
    )
    with (folder / "mutations.csv").open() as lines:
        endings = [row[5] for row in csv.reader(lines)]
    killed = sum(ending in ("KILLED", "TIMED_OUT", "MEMORY_ERROR") for ending in endings)
    return {"tests": suite["tests"], "killed": killed, "mutants": len(endings)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the jars and the results")
    parser.add_argument("--greenrot", default=ROOT / "target/release/greenrot")
    parser.add_argument("--label", default="current", help="keeps two builds' results apart")
    parser.add_argument("--budget", default="100000evals")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--only", default="", help="only the classes whose names end so")
    parser.add_argument("--prepare", action="store_true")
    arguments = parser.parse_args()

    work = arguments.work.resolve()
    tools = jars(work / "tools", TOOLS)
    shares = []
    for artifact, names in LIBRARIES.items():
        library = jars(work / artifact.split(":")[1], [artifact])
        for name in names:
            if arguments.prepare or not name.endswith(arguments.only):
                continue
            folder = work / arguments.label / name
            stored = folder / "score.json"
            if not stored.exists():
                found = score(f"org.apache.commons.{name}", library, tools, folder, arguments)
                stored.write_text(json.dumps(found))
            result = json.loads(stored.read_text())
            shares.append(result["killed"] / result["mutants"])
            print("{:26} {tests:4} tests kill {killed:4} of {mutants:4}".format(name, **result))
    if shares:
        print(f"mean score: {sum(shares) / len(shares):.1%}")


if __name__ == "__main__":
    main()
