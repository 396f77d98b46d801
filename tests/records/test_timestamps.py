import pytest

from ros_ordo.records.timestamps import instant, normalize_timestamp, precedes


@pytest.mark.parametrize(
    ("given", "normalized"),
    [
        ("2026-10-05T17:15:00.12+09:00", "2026-10-05T17:15:00.1200000+09:00"),
        ("2026-10-05t08:15z", "2026-10-05T08:15:00.0000000+00:00"),
        ("2026-10-05 08:15:00,5-0330", "2026-10-05T08:15:00.5000000-03:30"),
        ("2026-10-05T08:15:00+14", "2026-10-05T08:15:00.0000000+14:00"),
        ("2026-10-05T08:15:00-00", "2026-10-05T08:15:00.0000000+00:00"),
        ("2026-10-05T08:15:00-00:30", "2026-10-05T08:15:00.0000000-00:30"),
        ("2026-10-05T08:15:00.000000049999Z", "2026-10-05T08:15:00.0000000+00:00"),
        ("2026-10-05T08:15:00.00000025Z", "2026-10-05T08:15:00.0000003+00:00"),
        ("2026-12-31T23:59:59.99999995-05:00", "2027-01-01T00:00:00.0000000-05:00"),
        ("0001-01-01T00:00:00Z", "0001-01-01T00:00:00.0000000+00:00"),
        ("Thu, 29 Feb 2024 23:00:01 GMT", "2024-02-29T23:00:01.0000000+00:00"),
    ],
)
def test_accepted_spellings(given, normalized):
    assert normalize_timestamp(given) == normalized


@pytest.mark.parametrize(
    "given",
    [
        "2026-10-05T08:15:00",
        "2026-10-05",
        "2026-10-05T08:15:00Z\n",
        "2026-10-05T08:15:00.Z",
        "2026-10-05T08:15.5Z",
        "2026-10-05T24:00:00Z",
        "2026-10-05T23:59:60Z",
        "2026-02-29T00:00:00Z",
        "2026-10-05T08:15:00+14:01",
        "2026-10-05T08:15:00+05:60",
        "\uff12026-10-05T08:15:00Z",
        "0001-01-01T00:00:00+01:00",
        "9999-12-31T23:59:59.99999999Z",
        "Fri, 29 Feb 2024 23:00:01 GMT",
        "Thu, 29 Feb 2024 23:00:01 EST",
    ],
)
def test_other_spellings_are_refused_with_an_example(given):
    with pytest.raises(ValueError, match=r"offset.*\+09:00"):
        normalize_timestamp(given)


def test_times_compare_as_instants_to_the_seventh_digit():
    tokyo, london = "2026-10-05T17:15:00.0000001+09:00", "2026-10-05T08:15:00.0000002+00:00"
    assert instant(london) - instant(tokyo) == 1
    assert precedes(tokyo, london)
    assert not precedes(london, tokyo)
    assert not precedes(tokyo, tokyo)
