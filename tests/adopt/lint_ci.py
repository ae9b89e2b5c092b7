"""Lints action.yml and the YAML recipes of docs/ci.md, in an empty folder."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

REPOSITORY, ACTIONLINT = map(Path, sys.argv[1:])
WORKFLOWS = Path(".github/workflows")


def validate(schema: str, path: Path) -> None:
    command = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", schema, str(path)]
    subprocess.run(command, check=True)


def actionlint() -> subprocess.CompletedProcess[str]:
    # It uses the shellcheck beside it, if there is one.
    path = os.pathsep.join([str(ACTIONLINT.parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path}
    return subprocess.run([ACTIONLINT], env=environment, capture_output=True, text=True)


WORKFLOWS.mkdir(parents=True)
Path(".git").mkdir()
shutil.copy(REPOSITORY / "action.yml", ".")
validate("vendor.github-actions", Path("action.yml"))

# actionlint reads an action's inputs and not its steps, so those are linted as a workflow's.
action = yaml.safe_load(Path("action.yml").read_text())
inputs = {name: {"type": "string"} for name in action["inputs"]}
job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
(WORKFLOWS / "steps.yml").write_text(yaml.safe_dump(workflow))

recipes = re.findall(r"```yaml\n(.*?)```", (REPOSITORY / "docs/ci.md").read_text(), re.DOTALL)
for_github = [recipe for recipe in recipes if "runs-on:" in recipe]
assert 0 < len(for_github) < len(recipes)
for number, recipe in enumerate(recipes):
    if recipe in for_github:
        (WORKFLOWS / f"{number}.yml").write_text(re.sub(r"OWNER/greenrot@\S+", "./", recipe))
    else:
        Path("gitlab.yml").write_text(recipe)
        validate("vendor.gitlab-ci", Path("gitlab.yml"))
linted = actionlint()
assert linted.returncode == 0, linted.stdout + linted.stderr

# The recipes are held against this action's inputs.
Path("action.yml").write_text(Path("action.yml").read_text().replace("\n  runs:", "\n  other:"))
assert 'input "runs" is not defined' in actionlint().stdout
