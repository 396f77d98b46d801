"""Choosing the store, and every way in which reaching it can fail."""

import pickle
import select
import socket
import subprocess
import sys
import threading
import traceback
from contextlib import closing, contextmanager

import pytest

from ros_ordo import Ledger, RosError
from scripts.postgresql import ADMINISTRATOR, PASSWORD
from tests.support.processes import ordo, refusal, ros
from tests.support.records import as_bytes, resolution


def ingest(root, *options, **named):
    return ordo(root, "ingest", "--input", "-", *options, stdin=as_bytes(resolution()), **named)


def on_port(port, database="postgres"):
    return f"postgresql://{ADMINISTRATOR}:{PASSWORD}@127.0.0.1:{port}/{database}?sslmode=disable"


def test_options_outrank_the_environment(root, ledger, url):
    assert ingest(root, "--store", "files", env={"ROS_LEDGER": "a"}).returncode == 0
    assert (
        ingest(
            root, "--store", f"{url}\n", "--ledger", "b", env={"ROS_STORE": "files", "ROS_LEDGER": "a"}
        ).returncode
        == 0
    )
    assert [Ledger(root, name=name).exists() for name in ("a", "b", "default")] == [False, True, False]
    assert Ledger(root, store="files").exists()


@pytest.mark.parametrize(
    ("options", "env"),
    [
        ((), {"ROS_STORE": ""}),
        ((), {"ROS_LEDGER": "a"}),
        ((), {"ROS_STORE": "postgresql:///x", "ROS_LEDGER": " "}),
        (("--ledger", "a"), {}),
        (("--store", "postgresql:///x", "--ledger", "a b"), {}),
        (("--store", "postgresql:///x?password=5ecre7&5ecre7"), {}),
        (("--store", "postgresql://u:5ecre7@5ecre7@127.0.0.1/x"), {}),
        (("--store", "postgresql://u:5ecre7/5ecre7@127.0.0.1/x"), {}),
        (("--store", "postgresql://u:5ecre7%zz@127.0.0.1/x"), {}),
        (("--store", "postgresql://u:5ecre7%ff@127.0.0.1/x"), {}),
        (("--store", "postgresql://127.0.0.1:5ecre7"), {}),
        (("--store", "postgresql+psycopg://u:5ecre7@127.0.0.1/x"), {}),
        (("--store", "host=127.0.0.1 password=5ecre7"), {}),
        (("postgresql://u:5ecre7@127.0.0.1/x",), {}),
        (("--input", "postgres:///x?password=5ecre7"), {}),
    ],
)
def test_a_doubtful_choice_is_refused_and_not_repeated(root, options, env):
    assert "5ecre7" not in refusal(ingest(root, *options, env=env), "usage", 2)
    assert list(root.iterdir()) == []


def test_a_url_is_no_root(root):
    for words in (
        ("--root", on_port(1), "ordo", "seal"),
        *(
            ("ordo", "copy", "--to", place)
            for place in (f"my{on_port(1)}", on_port(1)[13:], "host=a dbname=b")
        ),
        ("ordo", "export", "--output", on_port(1)),
    ):
        assert PASSWORD not in refusal(ros(*words, cwd=root), "usage", 2)
    assert list(root.iterdir()) == []


def test_without_psycopg_the_extra_is_named(root):
    script = "import sys; sys.modules['psycopg'] = None; from ros_ordo.cli import main; main()"
    command = [sys.executable, "-c", script, "--store", "postgresql:///x", "ordo", "verify"]
    assert ".[postgresql]" in refusal(
        subprocess.run(command, cwd=root, capture_output=True, check=False), "usage", 2
    )


def test_a_server_that_cannot_be_used_is_a_clear_error_and_files_do_not_stand_in(root, server):
    with socket.socket() as closed, socket.create_server(("127.0.0.1", 0)) as mute:
        closed.bind(("127.0.0.1", 0))
        for url, cause in (
            (on_port(closed.getsockname()[1]), "refused"),
            (on_port(mute.getsockname()[1]) + "&connect_timeout=2", "timeout"),
            (server.url(password=f"{PASSWORD}x"), "password authentication failed"),
            (server.url("absent"), "does not exist"),
        ):
            message = refusal(ingest(root, "--store", url), "database-error")
            assert (cause in message, PASSWORD in message) == (True, False), message
    assert list(root.iterdir()) == []


def test_no_traceback_leads_to_the_password(root, server):
    ledger = Ledger(root, store=server.url("absent"))
    with pytest.raises(RosError) as caught:
        ledger.current("res-1")
    assert PASSWORD not in "".join([repr(ledger), *traceback.format_exception(caught.value)])


@contextmanager
def cutting_the_commit(server, delivers):
    """A relay that hangs up at the first COMMIT, before or after passing it on."""

    def relay():
        with closing(listener.accept()[0]) as client, socket.socket(socket.AF_UNIX) as upstream:
            upstream.connect(str(server.socket))
            has_copied = False
            while data := (sender := select.select([client, upstream], [], [])[0][0]).recv(2**16):
                has_copied |= b"FROM STDIN" in data
                if has_copied and sender is client and b"COMMIT" in data:
                    if delivers:
                        upstream.sendall(data)
                        upstream.recv(2**16)
                    return
                (upstream if sender is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=relay)
        thread.start()
        yield listener.getsockname()[1]
        thread.join()


@pytest.mark.parametrize(("delivers", "status"), [(True, "already-present"), (False, "stored")])
def test_a_connection_lost_during_commit_is_not_acknowledged(
    root, ledger, server, database, delivers, status
):
    with cutting_the_commit(server, delivers) as port:
        message = refusal(ingest(root, "--store", on_port(port, database)), "database-error")
    assert ("whether the write" in message, "a repeat is safe" in message) == (True, True), message
    assert ledger.ingest(resolution()).status == status


def test_a_connection_that_was_dropped_while_idle_is_replaced(ledger, server, database):
    ledger.ingest(resolution())
    server.hang_up(database)
    assert pickle.loads(pickle.dumps(ledger)).ingest(resolution("next")).status == "stored"


def test_the_databases_own_defaults_do_not_weaken_a_write(ledger, server, database):
    ledger.seal()
    ledger.close()
    server.run(
        f"""
        ALTER DATABASE {database} SET synchronous_commit = off;
        ALTER DATABASE {database} SET default_transaction_isolation = serializable;
        ALTER TABLE ros_ordo.entries ADD CHECK (
            current_setting('synchronous_commit') = 'on'
            AND current_setting('transaction_isolation') = 'read committed'
        )
        """,
        database,
    )
    assert ledger.ingest(resolution()).status == "stored"


def test_a_url_in_place_of_a_command_is_not_repeated(root):
    done = ros("capture", "effect", "--effect-id", "e", on_port(1), cwd=root)
    assert (done.returncode, PASSWORD.encode() in done.stderr) == (127, False)


def test_verify_says_when_the_root_is_not_what_it_checked(root, url):
    assert b"--store files" in ordo(root, "verify").stderr
    assert ros("ordo", "verify", cwd=root).stderr == b""
