import pytest

from tests.support.records import assessment, resolution

NOON, LATER = "2026-10-06T12:00:00Z", "2026-10-06T12:00:00.0000001Z"


@pytest.mark.parametrize(
    ("loser", "winner"),
    [
        (("z", NOON, "2027-01-01T00:00Z"), ("a", LATER, LATER)),
        (("z", "2026-10-06T20:00+09", NOON), ("a", NOON, NOON)),
        (("z", "2026-10-06T21:00+09", NOON), ("a", NOON, LATER)),
        (("Z", NOON, NOON), ("a", NOON, NOON)),
        (("😀", NOON, NOON), ("\uff5e", NOON, NOON)),
    ],
)
def test_the_greatest_assessment_is_selected(ledger, loser, winner):
    ledger.ingest(resolution())
    for identity, assessed, recorded in (winner, loser):
        ledger.assess(assessment(identity, assessedAt=assessed, recordedAt=recorded))
    assert ledger.current("res-1")["assessment"]["assessmentId"] == winner[0]


def test_a_newer_resolution_takes_no_authority(ledger):
    for identity in ("res-1", "\uff5e", "😀", "newer"):
        ledger.ingest(resolution(identity))
    ledger.assess(assessment(of="newer"))
    view = ledger.current("res-1", superseded=["\uff5e", "😀", "\uff5e"])
    assert view["resolution"]["resolutionId"] == "res-1"
    assert (view["basisCount"], view["assessment"]) == (4, None)
    assert view["supersededResolutionIds"] == ["😀", "\uff5e"]
