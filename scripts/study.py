"""Turns the tallies in `fixtures/calibration` into records: two for each answer of a model."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TALLIES = Path(__file__).parent.parent / "fixtures" / "calibration" / "sat.json"
CREDIT = "NoamMichael/Comparing-Confidence-in-LLMs (MIT), commit 560aae7"

# The tallies hold no time, question, choice or provider. What a record requires of those is a placeholder.
_TIME = "2026-11-13T00:00:00Z"


def tables() -> list[dict[str, Any]]:
    return json.loads(TALLIES.read_bytes())


def records(table: dict[str, Any]) -> Iterator[dict[str, Any]]:
    answers = [
        (confidence, semantic)
        for confidence, right, wrong in table["counts"]
        for semantic in ["confirmed"] * right + ["incorrect"] * wrong
    ]
    for number, (confidence, semantic) in enumerate(answers, 1):
        identity = f"{table['contract']}/{table['model']}/{number:03}"
        yield {
            "schema": "ordo.resolution-observation",
            "schemaVersion": 2,
            "resolutionId": identity,
            "mode": "decide",
            "contractId": table["contract"],
            "contractVersion": 1,
            "requestId": identity,
            "stateFingerprint": "not published",
            "stateViewSchema": {"id": "question", "version": 1},
            "coverage": [],
            "provider": {"id": "study", "model": table["model"], "adapterVersion": "1"},
            "startedAt": _TIME,
            "completedAt": _TIME,
            "durationMilliseconds": None,
            "outcome": "decided",
            "confidence": {"magnitude": confidence, "provenance": "provider-reported"},
            "evidenceUsed": [],
            "escalation": [],
            "usage": {},
            "transportRetries": 0,
        }
        yield {
            "schema": "ros.resolution-assessment",
            "schemaVersion": 1,
            "assessmentId": f"{identity}/marked",
            "resolutionId": identity,
            "semantic": semantic,
            "operational": "not-assessable",
            "assessor": "the study",
            "assessedAt": _TIME,
            "recordedAt": _TIME,
            "evidenceReferences": [CREDIT],
            "method": "answer key",
            "limitations": ["the times are placeholders"],
        }
