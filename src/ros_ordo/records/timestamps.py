"""Timestamps to 100 ns. They stay text, since `datetime` holds one digit too few."""

import re
from datetime import UTC, datetime, timedelta

_ISO = re.compile(
    r"(\d{4}-\d\d-\d\d)[Tt ]((?:[01]\d|2[0-3]):\d\d)(?::(\d\d)(?:[.,](\d+))?)?"
    r"(?:[Zz]|([+-]\d\d)(?::?([0-5]\d))?)",
    re.ASCII,
)
_HTTP = r"(?a)(\w{3}), (\d\d) (\w{3}) (\d{4}) (\d\d:\d\d:\d\d) GMT"
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_FIRST_MOMENT = datetime.min.replace(tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_DIGITS = 7
TICKS_IN_A_SECOND = 10**7
TICKS_IN_A_DAY = 86_400 * TICKS_IN_A_SECOND
_FORM = "must be a time and its offset, spelled like 2026-10-05T08:15:00Z or 2026-10-05T17:15:00+09:00"


def normalize_timestamp(text: str) -> str:
    """Spell a time as `2026-10-05T17:15:00.1200000+09:00`, or raise `ValueError` with the reason."""
    match = _ISO.fullmatch(text)
    if match is None:
        return _normalize_http_date(text)
    day, minute, second, fraction, offset_hours, offset_minutes = match.groups("00")
    offset = "+00:00" if offset_hours == "00" else f"{offset_hours}:{offset_minutes}"
    if offset == "-00:00":
        offset = "+00:00"
    elif offset[1:] > "14:00":
        raise ValueError("must have an offset within -14:00 and +14:00, as in 2026-10-05T17:15:00+09:00")
    normalized = f"{day}T{minute}:{second}.{fraction[:_DIGITS]:0<7}{offset}"
    try:
        moment = datetime.fromisoformat(normalized)
        if fraction[_DIGITS:] >= "5":
            carry, ticks = divmod(int(fraction[:_DIGITS]) + 1, 10**_DIGITS)
            moment += timedelta(seconds=carry)
            normalized = f"{moment.isoformat()[:19]}.{ticks:07}{offset}"
        if moment.year in (1, 9999):
            moment.astimezone(UTC)  # The original cannot read an instant outside these years.
    except ValueError, OverflowError:
        raise ValueError(f"is no time on the calendar; it {_FORM}") from None
    return normalized


def _normalize_http_date(text: str) -> str:
    match = re.fullmatch(_HTTP, text)
    if match is None or match[3] not in _MONTHS:
        raise ValueError(_FORM)
    weekday, day, month, year, time = match.groups()
    normalized = normalize_timestamp(f"{year}-{_MONTHS.index(month) + 1:02}-{day}T{time}Z")
    if weekday != _WEEKDAYS[datetime.fromisoformat(normalized).weekday()]:
        raise ValueError(f"names the wrong weekday for its date; it {_FORM}")
    return normalized


def instant(normalized: str) -> int:
    """Count the steps of 100 ns from the start of year 1, UTC, to a normalized timestamp."""
    return (datetime.fromisoformat(normalized) - _FIRST_MOMENT) // _MICROSECOND * 10 + int(normalized[26])


def in_utc(normalized: str) -> str:
    """Spell a time to the second and in UTC, so that people can compare a column of them."""
    return f"{datetime.fromisoformat(normalized).astimezone(UTC).isoformat()[:19]}Z"


def precedes(earlier: str, later: str) -> bool:
    if earlier[-6:] == later[-6:]:
        return earlier < later
    return instant(earlier) < instant(later)
