"""Brings back the ledger's files that a commit has and the store lacks."""

from collections.abc import Iterable, Iterator

from ros_ordo.git.history import Repository
from ros_ordo.ledger.amending.transferring import Transfer, refusal, transfer
from ros_ordo.ledger.history import is_blob, ledger_at
from ros_ordo.quoting import quoted
from ros_ordo.records.copies import Copies
from ros_ordo.records.kinds import Kind
from ros_ordo.store.base import Store
from ros_ordo.store.layout import IN_ROOT, paths_of


def restore(store: Store, reference: str, keep_going: bool) -> Transfer:
    added, refusals = transfer(_Commit(store, reference), store, keep_going)
    if refusals:
        outcome = (
            f"The rest is restored: {added.records} records."
            if keep_going
            else "Nothing was restored; --keep-going restores the rest."
        )
        raise refusal(f"restore from {quoted(reference)}", refusals, outcome)
    return added


class _Commit:
    """Reads from git only the files that differ from the store's."""

    def __init__(self, store: Store, reference: str) -> None:
        repository = Repository(store.layout.root)
        files = ledger_at(repository, reference)
        unlike = [p for p, blob in files.items() if store.is_shared or not is_blob(store.layout, p, blob)]
        blobs = zip(unlike, repository.blobs([files[path] for path in unlike]), strict=True)
        self._unlike = {path.removeprefix(f"{IN_ROOT}/"): blob.content for path, blob in blobs if blob}
        self._store, self._files = store, files

    def listed(self, folder: str) -> list[str]:
        return [name for above, _, name in (path.rpartition("/") for path in self._unlike) if above == folder]

    def read_file(self, path: str) -> bytes | None:
        if path in self._unlike or f"{IN_ROOT}/{path}" not in self._files:
            return self._unlike.get(path)
        return self._store.read_file(path)

    def copies(self, kind: Kind, name: str) -> Copies:
        return Copies(*map(self.read_file, paths_of(kind, name)))

    def fetched(self, kind: Kind, names: Iterable[str]) -> Iterator[str]:
        return iter(names)
