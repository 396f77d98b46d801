"""The chain of seals: what it covers, where it ends, and how it goes on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ros_ordo.digests import name_of
from ros_ordo.projections.standing import Standing
from ros_ordo.records.kinds import SEAL, JsonObject

# A seal of more would come near the size at which git hosts refuse a file.
FILES_IN_A_SEAL = 50_000


class Breach(NamedTuple):
    path: str
    problem: str


def heads(seals: Mapping[str, JsonObject]) -> list[str]:
    return sorted(seals.keys() - {parent for seal in seals.values() for parent in seal["parents"]})


def unsealed(seals: Mapping[str, JsonObject], digests: Mapping[str, str]) -> set[str]:
    return set(digests).difference(*(seal["files"] for seal in seals.values()))


def breaches(
    seals: Mapping[str, JsonObject], digests: Mapping[str, str], standing: Standing
) -> Iterator[Breach]:
    """Hold every seal against the files as they are. A seal's paths are only looked up, never opened."""
    for own_digest, seal in sorted(seals.items()):
        for parent in seal["parents"]:
            if parent not in seals:
                yield Breach(
                    f"{SEAL.folder}/{name_of(parent)}",
                    f"seal {own_digest} follows it, but it is gone or damaged.",
                )
        for path, sealed in seal["files"].items():
            if digests.get(path) != sealed and not standing.accounts_for(path, sealed, digests.get(path)):
                yield Breach(
                    path, f"it was {'changed' if path in digests else 'removed'} after seal {own_digest}."
                )


def held_for(seals: Iterable[JsonObject], paths: Sequence[str]) -> set[str]:
    return {seal["files"][path] for seal in seals for path in paths if path in seal["files"]}


def next_seal(parents: list[str], paths: list[str], digests: Mapping[str, str]) -> JsonObject:
    """No time goes in, so two branches that seal the same files write the same seal."""
    files = {path: digests[path] for path in paths}
    return {"schema": SEAL.schema, "schemaVersion": SEAL.version, "parents": parents, "files": files}
