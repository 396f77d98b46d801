"""Whether stated confidence is borne out by the selected assessments."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from math import fsum, sqrt
from typing import NamedTuple, TypedDict

from ros_ordo.projections.groups import Columns, Group, picked

ENOUGH_LABELS = 30
LABELS = ("confirmed", "incorrect")
COLUMNS = ("confidence",)

# Each edge is the float that its decimal spelling reads as, so floats compare here as their spellings do.
_EDGES = [tenths / 10 for tenths in range(11)]
# The 97.5th percentile of the standard normal distribution.
_Z = 1.959963984540054


class Bin(TypedDict):
    lower: float
    upper: float
    labelled: int
    correct: int
    accuracy: float | None
    accuracyInterval: list[float] | None
    meanConfidence: float | None


class Calibration(Group):
    """`labelled` and the four counts after it add up to `resolutions`."""

    resolutions: int
    labelled: int
    unresolved: int
    notAssessable: int
    unassessed: int
    withoutConfidence: int
    correct: int
    fewLabels: bool
    accuracy: float | None
    accuracyInterval: list[float] | None
    meanConfidence: float | None
    brier: float | None
    ece: float | None
    bins: list[Bin]


class _Label(NamedTuple):
    confidence: float
    is_correct: bool
    times: int


def calibration_of(group: Group, columns: Columns, positions: Sequence[int]) -> Calibration:
    others: Counter[str | None] = Counter()
    labels: list[_Label] = []
    stated = zip(picked(columns["confidence"], positions), picked(columns["verdict"], positions), strict=True)
    for (confidence, verdict), times in Counter(stated).items():
        semantic = verdict[0] if verdict else "unassessed"
        if confidence is not None and semantic in LABELS:
            labels.append(_Label(confidence, semantic == "confirmed", times))
        else:
            others[None if confidence is None else semantic] += times
    binned: list[list[_Label]] = [[] for _ in _EDGES[1:]]
    for label in labels:
        binned[bisect_left(_EDGES, label.confidence, lo=1) - 1].append(label)
    whole = _bin(0, 1, labels)
    labelled = whole["labelled"]
    squared_errors = fsum((stated - is_correct) ** 2 * times for stated, is_correct, times in labels)
    gaps = fsum(abs(fsum((stated - is_correct) * times for stated, is_correct, times in b)) for b in binned)
    return {
        **group,
        "resolutions": len(positions),
        "labelled": labelled,
        "unresolved": others["unresolved"],
        "notAssessable": others["not-assessable"],
        "unassessed": others["unassessed"],
        "withoutConfidence": others[None],
        "correct": whole["correct"],
        "fewLabels": labelled < ENOUGH_LABELS,
        "accuracy": whole["accuracy"],
        "accuracyInterval": whole["accuracyInterval"],
        "meanConfidence": whole["meanConfidence"],
        "brier": squared_errors / labelled if labelled else None,
        "ece": gaps / labelled if labelled else None,
        "bins": list(map(_bin, _EDGES, _EDGES[1:], binned, strict=False)),
    }


def wilson_interval(correct: int, labelled: int) -> list[float]:
    centre = correct + _Z**2 / 2
    margin = _Z * sqrt(correct * (labelled - correct) / labelled + _Z**2 / 4)
    lower, upper = ((centre + sign * margin) / (labelled + _Z**2) for sign in (-1, 1))
    # Rounding would leave these ends a hair away from the accuracy itself.
    return [0.0 if correct == 0 else lower, 1.0 if correct == labelled else upper]


def _bin(lower: float, upper: float, labels: Sequence[_Label]) -> Bin:
    labelled = sum(label.times for label in labels)
    correct = sum(label.times for label in labels if label.is_correct)
    return {
        "lower": lower,
        "upper": upper,
        "labelled": labelled,
        "correct": correct,
        "accuracy": correct / labelled if labelled else None,
        "accuracyInterval": wilson_interval(correct, labelled) if labelled else None,
        "meanConfidence": fsum(stated * times for stated, _, times in labels) / labelled
        if labelled
        else None,
    }
