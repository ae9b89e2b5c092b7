"""Brings the jars that a benchmark needs into its work folder."""

import subprocess
from pathlib import Path

PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"


def run(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"`{' '.join(words)}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def jar(work: Path, artifact: str) -> Path:
    """One artifact, named as `group:name:version`."""
    _, name, version = artifact.split(":")
    file = work / "jars" / f"{name}-{version}.jar"
    if not file.exists():
        folder = f"-DoutputDirectory={file.parent}"
        run("mvn", "-q", f"{PLUGIN}:copy", f"-Dartifact={artifact}", folder)
    return file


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
        goal = f"{PLUGIN}:copy-dependencies"
        run("mvn", "-q", "-f", folder / "pom.xml", goal, "-DoutputDirectory=jars")
    return ":".join(str(it) for it in sorted((folder / "jars").iterdir()))
