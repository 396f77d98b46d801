"""A planted secret reaches no file that capture writes, the cache and git's folder included."""

import shutil
from contextlib import suppress

import pytest

from ros_ordo import capture
from ros_ordo.store import changes
from tests.support.processes import git, posix_only, ros
from tests.support.records import holding

pytestmark = pytest.mark.either_store

SECRET = "planted-5ecre7"


@posix_only
def test_no_secret_is_stored(ledger, root, monkeypatch, store):
    git(root, "init")
    (root / "config").write_text(f"token = {SECRET}\n")
    git(root, "add", "config")
    (root / f"{SECRET}.txt").touch()
    monkeypatch.setenv("TOKEN", SECRET)
    # The last line writes to whichever low descriptors happen to be open.
    leak = f"echo {SECRET}; cat >&2; for n in 3 4 5 6 7 8 9; do (echo $TOKEN >&$n) 2>&-; done"
    scripts = [leak, f"{leak}; exit 3", f"{leak}; sleep 9", f"{leak}; kill -9 $$"]
    for number, command in enumerate(
        [*(("sh", "-c", script) for script in scripts), (f"./{SECRET}", SECRET)]
    ):
        options = ("--effect-id", number, "--timeout", 3, "--persist", f"echo {SECRET}")
        assert (
            SECRET.encode()
            in ros("capture", "effect", *options, *command, cwd=root, stdin=SECRET.encode()).stderr
        )
    ros("capture", "effect", "--effect-id", "p", "--persist", f"{SECRET} --fails", "true", cwd=root)
    assert SECRET.encode() in ros("capture", "search", "--target", "t", "--pattern", "token", cwd=root).stdout
    ros("capture", "decision", "--choice", "c", "--state", "config", cwd=root)
    with (
        suppress(RuntimeError),
        capture.decision(ledger=ledger) as decision,
        capture.effect("e", ledger=ledger),
    ):
        decision.use_response(
            {"object": "response", "model": "m", "instructions": SECRET, "output": [SECRET]}
        )
        raise RuntimeError(SECRET)
    monkeypatch.setattr(changes, "INDEXED_FROM", 1)
    ledger.report(root / "report.html")
    assert ledger.verify().records == 17

    (root / "config").unlink()
    shutil.rmtree(root / ".git/objects")
    written = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    assert store != "files" or {".sqlite", ".jsonl", ".json"} <= {path.suffix for path in written}
    assert holding(root, SECRET) == []
    assert [path for path, data in written.items() if SECRET.encode() in data] == []
