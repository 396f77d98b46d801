"""Valid records, written from the contract and not derived from the declaration under test."""

from datetime import datetime, timedelta, timezone

from hypothesis import strategies as st

text = st.text(max_size=8)
texts = st.lists(text, max_size=2)
evidence = st.lists(text, min_size=1, max_size=2)
identities = text.filter(str.strip)
integers = st.integers(-(2**31), 2**31 - 1)
coverage = st.sampled_from(["complete", "partial", "unknown"])
json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats(allow_nan=False, allow_infinity=False)
    | text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(text, inner, max_size=2),
    max_leaves=4,
)


@st.composite
def times(draw, year):
    """Any accepted spelling of a time in the middle of a year, so that a later year is a later instant."""
    moment = draw(st.datetimes(datetime(year, 2, 1), datetime(year, 11, 1)))
    if draw(st.integers(0, 9)) == 0:
        return moment.strftime("%a, %d %b %Y %H:%M:%S GMT")
    minutes = draw(st.integers(-14 * 60, 14 * 60))
    offset = moment.replace(tzinfo=timezone(timedelta(minutes=minutes))).strftime("%z")
    zone = draw(st.sampled_from(["Z", "z", offset, offset[:3], f"{offset[:3]}:{offset[3:]}"]))
    fraction = draw(st.sampled_from(".,")) + draw(st.text("0459", min_size=1, max_size=10))
    seconds = draw(st.sampled_from(["", f":{moment:%S}", f":{moment:%S}{fraction}"]))
    return f"{moment:%Y-%m-%d}{draw(st.sampled_from('Tt '))}{moment:%H:%M}{seconds}{zone}"


def members(required, nullable=(), lists=()):
    optional = {name: st.none() | value for name, value in dict(nullable).items()} | dict.fromkeys(
        lists, texts
    )
    return st.fixed_dictionaries(required, optional=optional | {"unlisted": json_values})


def header(schema, version, identity):
    return {"schema": st.just(schema), "schemaVersion": st.just(version), identity: identities}


resolutions = members(
    header("ordo.resolution-observation", 2, "resolutionId")
    | dict.fromkeys(["mode", "contractId", "requestId", "stateFingerprint", "outcome"], text)
    | {
        "contractVersion": integers,
        "stateViewSchema": members({"id": text, "version": integers}),
        "coverage": st.lists(
            members({"scope": text, "status": coverage, "provenanceEvidenceIds": evidence}), max_size=2
        ),
        "startedAt": times(2025),
        "completedAt": times(2026),
        "evidenceUsed": texts,
        "escalation": st.lists(json_values, max_size=2),
        "usage": members(
            {},
            dict.fromkeys(["inputTokens", "outputTokens", "cachedInputTokens"], integers)
            | {"providerReportedCost": text},
        ),
        "transportRetries": integers,
    },
    dict.fromkeys(["correlationId", "causedBy", "selectedChoice", "transition", "experimentReference"], text)
    | {
        "provider": members({"id": text, "adapterVersion": text}, {"model": text, "modelVersion": text}),
        "confidence": members({"magnitude": st.floats(0, 1) | st.integers(0, 1), "provenance": text}),
        "policy": members({"id": text, "version": integers, "experimental": st.booleans()}),
    },
)
assessments = members(
    header("ros.resolution-assessment", 1, "assessmentId")
    | {
        "resolutionId": st.just("res-1"),
        "semantic": st.sampled_from(["confirmed", "incorrect", "unresolved", "not-assessable"]),
        "operational": st.sampled_from(
            [
                "succeeded",
                "neutral",
                "refused-or-dead-end",
                "harmful-or-failed",
                "outcome-unknown",
                "not-assessable",
            ]
        ),
        "assessor": text,
        # Ties must be common, since the order of arrival could only show in one.
        "assessedAt": st.sampled_from(["2025-05-01T00:00Z", "2025-05-01T09:00+09"]) | times(2025),
        "recordedAt": st.just("2026-05-01T00:00Z") | times(2026),
        "evidenceReferences": evidence,
        "method": text,
    },
    lists=["limitations"],
)
searches = members(
    header("ros.search-observation", 1, "observationId")
    | dict.fromkeys(["target", "scope", "method", "stateReference"], text)
    | {
        "coverage": coverage,
        "coverageEvidenceIds": evidence,
        "outcome": st.sampled_from(["found", "searched-not-found"]),
        "observedAt": times(2026),
    },
    {"query": text},
    lists=["exclusions", "errors"],
)
effects = st.builds(
    dict.__or__,
    members(
        header("ros.effect-observation", 1, "observationId")
        | dict.fromkeys(["reconciliationRequested", "retryBlocked", "compensationBlocked"], st.booleans())
        | {
            "effectId": text,
            "outcome": st.sampled_from(["succeeded", "failed", "unknown"]),
            "attemptedAt": times(2025),
            "observedAt": times(2026),
        },
        {"resolutionId": text},
    ),
    st.just({}) | st.fixed_dictionaries({"reconciliationResult": text, "reconciledAt": times(2026)}),
)
records = st.one_of(resolutions, assessments, searches, effects)
