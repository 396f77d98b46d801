"""A throwaway PostgreSQL server on a private socket, for the tests and the benchmark. It needs POSIX."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
import psycopg

ADMINISTRATOR = "administrator"
PASSWORD = "planted-pa55w0rd"


def programs() -> Path | None:
    """Debian keeps them off the PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or next(reversed(installed), None)
    return Path(found).resolve().parent if found and os.name == "posix" else None


class Server:
    def __init__(self, *settings: str) -> None:
        # A socket's path must be short.
        self.folder = Path(tempfile.mkdtemp(prefix="ros-pg-"))
        self.folder.chmod(0o711)
        self.socket = self.folder / ".s.PGSQL.5432"
        self._settings = ("listen_addresses=", f"unix_socket_directories={self.folder}", *settings)
        self._options: dict[str, Any] = {"cwd": self.folder}
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # The server refuses to run as root.
            self._options["user"] = "nobody"
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, "nobody")
        options = (
            f"-D data -U {ADMINISTRATOR} --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync"
        )
        subprocess.run(
            [_program("initdb"), *options.split()], capture_output=True, check=True, **self._options
        )
        self.start()

    def url(self, database: str = "postgres", user: str = ADMINISTRATOR, password: str = PASSWORD) -> str:
        return f"postgresql://{user}:{password}@/{database}?host={quote(str(self.folder))}&port=5432"

    def run(self, statement: str, database: str = "postgres", user: str = ADMINISTRATOR) -> list[Any]:
        with psycopg.connect(self.url(database, user), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def hang_up(self, database: str) -> None:
        """End every connection to a database, and wait until they are gone."""
        while self.run(
            f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{database}'"
        ):
            time.sleep(0.01)

    def start(self) -> None:
        settings = [f"--{setting}" for setting in ("port=5432", *self._settings)]
        with (self.folder / "log").open("ab") as log:
            command = [_program("postgres"), "-D", "data", *settings]
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._options)
        while self._process.poll() is None:
            with suppress(psycopg.OperationalError):
                self.run("SELECT 1")
                return
            time.sleep(0.02)
        raise RuntimeError(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()}")

    def kill(self) -> None:
        """Every process at once, so that none can tidy up."""
        self._process.send_signal(signal.SIGSTOP)
        children = psutil.Process(self._process.pid).children()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        self._process.kill()
        self._process.wait()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                while child.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.005)

    def close(self) -> None:
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()
        shutil.rmtree(self.folder)


def _program(name: str) -> Path:
    folder = programs()
    if folder is None:
        raise RuntimeError("PostgreSQL's server is not installed.")
    return folder / name
