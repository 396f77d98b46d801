"""Finds the worker of a stage, and gives it one request."""

import os
import re
import subprocess
import sys
import uuid
from collections.abc import Collection, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from ros_ordo import durable, supervised
from ros_ordo.flow.core_schemas import CORE_SCHEMAS
from ros_ordo.flow.errors import MissingWorker
from ros_ordo.quoting import inert
from ros_ordo.settings.reading import SettingsFile
from ros_ordo.tasks.chain import Chain
from ros_ordo.tasks.gating import variables_of

if TYPE_CHECKING:
    from ros_ordo.flow import shapes
    from ros_ordo.tasks.shapes import Stage

_FILE = ".ros/flow.yaml"
_LONGEST_TOKEN = 4096


class Crew:
    def __init__(self, chain: Chain) -> None:
        if not os.path.exists(chain.place(_FILE)):
            raise MissingWorker(f"there is no {_FILE} to name a worker. See `ros flow run --help`.")
        self._chain = chain
        self._file: shapes.Configuration = SettingsFile(chain.place(_FILE), CORE_SCHEMAS["flow"]).value
        self.attempts = self._file["attempts"]

    def require_spelled(self, stages: Collection[str]) -> None:
        """The file may also serve other workflows, so only a near miss is taken for a slip."""
        unassigned = {name.lower(): name for name in stages if name not in self._file["stages"]}
        for key in (key for key in self._file["stages"] if key not in stages):
            for meant in get_close_matches(key.lower(), unassigned, n=1, cutoff=0.8):
                raise MissingWorker(
                    f"{_FILE} names a worker for {key}, but this task's stage is {unassigned[meant]}. "
                    "Correct it, or name a worker for each."
                )

    def worker(self, stage: Stage) -> Worker:
        workers = self._file["workers"]
        only = next(iter(workers)) if len(workers) == 1 else None
        name = self._file["stages"].get(stage["id"]) or self._file["worker"] or only
        if name is None:
            raise MissingWorker(f"{_FILE} names no worker for {stage['id']}. Set `worker` or `stages`.")
        if name not in workers:
            raise MissingWorker(f"worker {name}, which {stage['id']} needs, is not defined in {_FILE}.")
        return Worker(self._chain, stage, name, workers[name])


class Worker:
    """One worker at one stage. Its files are local, and each call replaces them."""

    def __init__(self, chain: Chain, stage: Stage, name: str, settings: shapes.Worker) -> None:
        self._chain, self._stage, self.name, self.settings = chain, stage, name, settings
        self._folder = Path(chain.local_folder(stage["id"]))
        self.log = self._folder / "worker.log"
        self._written = self._folder / ("output.md" if stage["output"] is None else "output.json")
        self._printed = self._written.with_stem("stdout")
        self._token = Path(chain.local(f".token-{name}"))

    def require_program(self) -> None:
        """Asked beforehand, since the shell's own 127 could also come from the middle of an effect."""
        program = re.match(r"\s*(?:\w+=[\w./-]* +)*(?:exec +)?([\w./-]+)(?:\s|$)", self.settings["run"])
        if program and "PATH=" not in program[0] and sys.platform != "win32":
            lookup = ["/bin/sh", "-c", 'command -v "$0"', program[1]]
            if subprocess.run(lookup, cwd=self._chain.root, capture_output=True, check=False).returncode:
                raise MissingWorker(f"worker {self.name} runs {program[1]}, which is not there.")

    def call(self, request: str, attempt: int, locks: Sequence[int]) -> supervised.Ending:
        asked, offered = self._folder / "request.md", self._folder / "token"
        asked.write_bytes(request.encode())
        for path in (self._written, offered):
            path.unlink(missing_ok=True)
        kept = _token_in(self._token) if self.settings["resume"] else None
        token, command = kept or str(uuid.uuid4()), (kept and self.settings["resume"]) or self.settings["run"]
        # A session that a failure or a kill cuts short may not resume, so the next call then starts afresh.
        self._token.unlink(missing_ok=True)
        variables = variables_of(self._chain, self._stage, self.name) | {
            "ROS_ATTEMPT": str(attempt),
            "ROS_REQUEST": str(asked),
            "ROS_OUTPUT": str(self._written),
            "ROS_TOKEN": token,
            "ROS_TOKEN_FILE": str(offered),
        }
        with asked.open("rb") as stdin, self._printed.open("wb") as stdout, self.log.open("wb") as stderr:
            ending = supervised.run(
                command, self._chain.root, variables, self.settings["timeout"], (stdin, stdout, stderr), locks
            )
        if ending.code == 0 and self.settings["resume"]:
            durable.replace_whole(str(self._token), [os.fsencode(_token_in(offered) or token)])
        return ending

    def output(self) -> Path:
        return self._written if self._written.is_file() else self._printed

    def missing(self) -> MissingWorker:
        said = inert(supervised.tail_of(str(self.log), 300))
        return MissingWorker(f"worker {self.name} could not start its program: {said}")


def _token_in(path: Path) -> str | None:
    with suppress(FileNotFoundError), path.open("rb") as file:
        return os.fsdecode(file.read(_LONGEST_TOKEN).replace(b"\0", b"").strip()) or None
    return None
