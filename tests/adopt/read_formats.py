"""Reads `report.FORMAT` in each format, and holds it against `report.json`."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import jsonschema
from junitparser import Error, Failure, JUnitXml
from markdown_it import MarkdownIt

OUR_SCHEMA, SARIF_SCHEMA, PREFIX = sys.argv[1:]


def read(format_name: str) -> str:
    return Path(f"report.{format_name}").read_text(encoding="utf-8")


def closed(schema: Any) -> Any:
    """The published schema lets later releases add fields. Today's must all be in it."""
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if "required" in schema else {}
    return {**{key: closed(value) for key, value in schema.items()}, **closing}


REPORT = json.loads(read("json"))
SHOWN = [finding for finding in REPORT["findings"] if finding["level"] != "note"]
PLACES = sorted((PREFIX + it["at"]["path"], it["at"]["line"], it["kind"]) for it in SHOWN)
FINGERPRINTS = [finding["fingerprint"] for finding in SHOWN]


def check_json() -> None:
    schema = json.loads(Path(OUR_SCHEMA).read_text())
    jsonschema.validate(REPORT, closed(schema))
    assert len(set(FINGERPRINTS)) == len(SHOWN)


def check_sarif() -> None:
    schema, log = json.loads(Path(SARIF_SCHEMA).read_text()), json.loads(read("sarif"))
    assert "2.1.0" in schema["title"]
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    (run,) = log["runs"]
    places = []
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        uri = place["artifactLocation"]["uri"]
        assert re.fullmatch(r"[\w%./~-]+", uri, re.ASCII), uri
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert not re.search(r"(?<!\\)\[|(?<!\{)\{\d", result["message"]["text"])
        places.append((unquote(uri), place["region"]["startLine"], result["ruleId"]))
    assert sorted(places) == PLACES
    assert [it["partialFingerprints"]["greenrot/v1"] for it in run["results"]] == FINGERPRINTS
    assert run["invocations"][0]["executionSuccessful"] == (not REPORT["command_failure"])


def check_gitlab() -> None:
    issues = json.loads(read("gitlab"))
    places = []
    for issue in issues:
        assert issue["description"] and issue["severity"] in ("major", "minor")
        place, kind = issue["location"], issue["check_name"].split("/")[1]
        places.append((place["path"], place["lines"]["begin"], kind))
    assert sorted(places) == PLACES
    own = [issue["fingerprint"] for issue in issues]
    assert set(own).isdisjoint(FINGERPRINTS) if PREFIX else own == FINGERPRINTS
    assert len(set(own)) == len(SHOWN)


def check_github() -> None:
    lines = read("github").splitlines()
    assert len(lines) == len(SHOWN) + len(REPORT["notices"]) + bool(REPORT["command_failure"])
    places = []
    for line in lines:
        command = re.fullmatch(r"::(?:error|warning) ([^:]*)::.+", line)
        assert command, line
        pairs = (pair.split("=", 1) for pair in command[1].split(","))
        fields = {key: unquote(value) for key, value in pairs}
        kind = fields["title"].split()[-1]
        if kind in {finding["kind"] for finding in SHOWN}:
            places.append((fields["file"], int(fields["line"]), kind))
    assert sorted(places) == PLACES


def check_junit() -> None:
    (suite,) = JUnitXml.fromfile("report.junit")
    command, *cases = suite
    assert [type(it) for it in command.result] == [Error] * bool(REPORT["command_failure"])
    assert [case.classname for case in cases] == [finding["at"]["path"] for finding in SHOWN]
    failing = [isinstance(case.result[0], Failure) for case in cases]
    assert failing == [finding["level"] == "error" for finding in SHOWN]
    assert (suite.tests, suite.failures) == (len(cases) + 1, sum(failing))
    assert len({(case.classname, case.name) for case in cases}) == len(cases)


def check_markdown() -> None:
    tokens = MarkdownIt("commonmark").enable("table").parse(read("markdown"))
    inline = [child for token in tokens for child in token.children or []]
    assert {it.type for it in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(re.search("[<@#]", it.content) for it in inline if it.type == "text")
    assert not any(token.type == "html_block" for token in tokens)
    assert sum(token.type == "fence" for token in tokens) == len(SHOWN)
    spans = {it.content for it in inline if it.type == "code_inline"}
    assert spans >= {f"{it['at']['path']}:{it['at']['line']}" for it in SHOWN}


def check_terminal() -> None:
    assert not re.search(r"[\x00-\x08\x0b-\x1f]|^::", read("terminal"), re.MULTILINE)


check_json()
check_sarif()
check_gitlab()
check_github()
check_junit()
check_markdown()
check_terminal()
