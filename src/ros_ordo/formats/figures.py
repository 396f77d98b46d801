"""How figures and names are spelled for people, alike in a terminal, in Markdown and on the page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ros_ordo.quoting import member_path

if TYPE_CHECKING:
    from ros_ordo.projections.calibration import Bin, Calibration
    from ros_ordo.projections.groups import Group
    from ros_ordo.projections.stats import Stats, Tokens

NOTHING = "-"
NOT_REPORTED = "not reported"
BIN_HEADER = ("Stated", "Labels", "Correct", "Mean confidence", "Accuracy (95% interval)")
CALIBRATION_HEADER = ("Labels", "Accuracy", "Mean confidence", "Brier", "ECE", "Not labelled")
NOT_FILTERED = "Effects, searches and the count of assessments are not filtered."
MISSES_PROVE_NOTHING = "A miss speaks only of its own scope and state. Misses do not add up to absence."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('ch', 'ss')) else 's'}"


def contract(of: Mapping[str, Any]) -> str:
    return f"{of['contractId']} v{of['contractVersion']}"


def model(group: Group) -> str:
    return _model(group["provider"], group["model"], group["modelVersion"])


def model_of(resolution: Mapping[str, Any]) -> str:
    provider = resolution["provider"] or {}
    return _model(provider.get("id"), provider.get("model"), provider.get("modelVersion"))


def _model(provider: str | None, name: str | None, version: str | None) -> str:
    named = "/".join(part for part in (provider, name) if part is not None)
    return "no model" if provider is None else named + ("" if version is None else f" ({version})")


def provenance(group: Group) -> str:
    return "no confidence" if group["provenance"] is None else group["provenance"]


def confidence_of(resolution: Mapping[str, Any]) -> str:
    if not resolution["confidence"]:
        return NOTHING
    stated = resolution["confidence"]["magnitude"]
    # Rounding must not make a doubt read as certainty.
    return repr(stated) if 0.999 < stated < 1 else f"{stated:.3g}"


def verdict(assessment: Mapping[str, Any] | None) -> str:
    return f"{assessment['semantic']}, {assessment['operational']}" if assessment else "unassessed"


def ratio(value: float | None) -> str:
    return NOTHING if value is None else f"{value:.3f}"


def accuracy(of: Calibration | Bin) -> str:
    interval = of["accuracyInterval"]
    return f"{ratio(of['accuracy'])} ({ratio(interval[0])}-{ratio(interval[1])})" if interval else NOTHING


def not_labelled(group: Calibration) -> str:
    counts = {
        "unresolved": group["unresolved"],
        "not assessable": group["notAssessable"],
        "unassessed": group["unassessed"],
        "without confidence": group["withoutConfidence"],
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count) or "none"


def calibration_row(group: Calibration) -> tuple[str, ...]:
    labels = f"{group['labelled']}{' (few)' * group['fewLabels']}"
    scores = map(ratio, (group["meanConfidence"], group["brier"], group["ece"]))
    return labels, accuracy(group), *scores, not_labelled(group)


def bin_rows(group: Calibration) -> list[tuple[str, ...]]:
    return [
        (
            f"{'(' if each['lower'] else '['}{each['lower']:.1f}, {each['upper']:.1f}]",
            *(str(each["labelled"]), str(each["correct"]), ratio(each["meanConfidence"]), accuracy(each)),
        )
        for each in group["bins"]
        if each["labelled"]
    ]


def latency(group: Stats) -> str:
    times: Mapping[str, Any] = group["latencyMilliseconds"]
    if not times["reported"]:
        return NOT_REPORTED
    figures = ", ".join(f"{name} {round(times[name], 1):.15g}" for name in ("p50", "p90", "p99", "max"))
    return f"{figures} ms {_from(times['reported'], group)}"


def tokens(reported: Tokens, group: Stats) -> str:
    return (
        f"{reported['total']:,} {_from(reported['reported'], group)}"
        if reported["reported"]
        else NOT_REPORTED
    )


def cost(group: Stats) -> str:
    reported = group["cost"]
    if reported["total"] is None:
        return "none summed" if reported["reported"] else NOT_REPORTED
    return f"{reported['total']} {_from(reported['summed'], group)}"


def _from(reported: int, group: Stats) -> str:
    return f"({reported:,} of {group['resolutions']:,})"


def amended_record(amendment: Mapping[str, Any]) -> str:
    identity: str = amendment["fileName"] if amendment["recordId"] is None else amendment["recordId"]
    return identity


def attempt_blocks(attempt: Mapping[str, Any]) -> list[str]:
    return ["retry"] * attempt["retryBlocked"] + ["compensation"] * attempt["compensationBlocked"]


def members(value: Any, path: Sequence[str | int] = ()) -> Iterator[tuple[str, str]]:
    """Each value inside a record, with its path. Text is given as it is, and the rest as JSON."""
    if isinstance(value, dict | list) and value:
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from members(child, (*path, step))
    elif value is None or isinstance(value, dict | list | bool):
        yield member_path(path), json.dumps(value)
    else:
        yield member_path(path), str(value)
