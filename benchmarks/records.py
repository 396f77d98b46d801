"""Seeded records that vary as real ones do: in size, optional members, offsets and text."""

import hashlib
import json
import random
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import Any

Record = dict[str, Any]

_WORDS = [
    "flaky",
    "deploy",
    "cache",
    "schema",
    "retry",
    "timeout",
    "rollback",
    "prüfen",
    "検証",
    "canary",
    "quota",
]
_ZONES = [UTC, UTC, timezone(timedelta(hours=9)), timezone(timedelta(hours=-5, minutes=-30))]


class Records:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._random = random.Random(seed)

    def identity(self, kind: str, number: int) -> str:
        return f"{kind}-{hashlib.sha256(f'{self._seed}/{number}'.encode()).hexdigest()[:24]}"

    def resolution(self, number: int) -> Record:
        pick, chance = self._random.choice, self._random.random
        started, completed = self._times()
        record: Record = {
            "schema": "ordo.resolution-observation",
            "schemaVersion": 2,
            "resolutionId": self.identity("res", number),
            "correlationId": f"release-{number // 40}",
            "mode": pick(["compute", "decide", "deliberate"]),
            "contractId": f"triage.{pick(_WORDS)}",
            "contractVersion": pick([1, 2, 3]),
            "requestId": f"req-{number}",
            "stateFingerprint": f"sha256:{self._random.randbytes(32).hex()}",
            "stateViewSchema": {"id": "triage.history", "version": 1},
            "coverage": [
                {
                    "scope": self._text(),
                    "status": pick(["complete", "partial"]),
                    "provenanceEvidenceIds": self._texts(1),
                }
                for _ in range(pick([0, 1, 1, 2, 4]))
            ],
            "startedAt": started,
            "completedAt": completed,
            "durationMilliseconds": round(chance() * 9000, 3),
            "outcome": "decided",
            "selectedChoice": self._text(),
            "evidenceUsed": self._texts(0),
            "escalation": [],
            "usage": {},
            "transportRetries": pick([0, 0, 0, 1]),
        }
        if chance() < 0.8:
            record["provider"] = {"id": "local", "model": f"model-{pick('abc')}", "adapterVersion": "1.4.0"}
            record["confidence"] = {"magnitude": round(chance(), 2), "provenance": "provider-reported"}
            record["policy"] = {"id": "default", "version": 2, "experimental": chance() < 0.1}
            record["usage"] = {
                "inputTokens": int(chance() * 9000),
                "providerReportedCost": f"{chance() / 50:.4f}",
            }
        if chance() < 0.1:
            record["escalation"] = [
                {"from": "decide", "to": "human-review", "reason": self._text(), "at": completed}
            ]
        return record

    def assessment(self, number: int, resolutions: int) -> Record:
        assessed, recorded = self._times()
        return {
            "schema": "ros.resolution-assessment",
            "schemaVersion": 1,
            "assessmentId": self.identity("asm", number),
            "resolutionId": self.identity("res", self._random.randrange(resolutions) if number else 0),
            "semantic": self._random.choice(["confirmed", "confirmed", "incorrect", "unresolved"]),
            "operational": self._random.choice(["succeeded", "neutral", "harmful-or-failed"]),
            "assessor": "nightly",
            "assessedAt": assessed,
            "recordedAt": recorded,
            "evidenceReferences": self._texts(1),
            "method": self._text(),
            "limitations": self._texts(0),
        }

    def search(self, number: int) -> Record:
        return {
            "schema": "ros.search-observation",
            "schemaVersion": 1,
            "observationId": self.identity("search", number),
            **{member: self._text() for member in ("target", "scope", "method", "stateReference")},
            "coverage": "partial",
            "coverageEvidenceIds": self._texts(1),
            "outcome": "searched-not-found",
            "observedAt": self._times()[0],
        }

    def effect(self, number: int) -> Record:
        attempted, observed = self._times()
        return {
            "schema": "ros.effect-observation",
            "schemaVersion": 1,
            "observationId": self.identity("effect", number),
            "effectId": f"deploy-{number}",
            "outcome": self._random.choice(["succeeded"] * 7 + ["failed"] * 2 + ["unknown"]),
            "attemptedAt": attempted,
            "observedAt": observed,
            **dict.fromkeys(("reconciliationRequested", "retryBlocked", "compensationBlocked"), False),
        }

    def _text(self) -> str:
        return " ".join(self._random.choices(_WORDS, k=self._random.randint(1, 6)))

    def _texts(self, at_least: int) -> list[str]:
        return [self._text() for _ in range(self._random.randint(at_least, 4))]

    def _times(self) -> tuple[str, str]:
        first = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=self._random.random() * 3e7)
        second = first + timedelta(seconds=self._random.random() * 9)
        zone = self._random.choice(_ZONES)
        return first.astimezone(zone).isoformat(), second.astimezone(zone).isoformat()


def save(path: Path, records: Iterable[Record]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    return path
