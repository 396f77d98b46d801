"""The rows of the benchmark, on a ledger of one size. A new feature adds its rows here."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from benchmarks import capturing
from benchmarks.records import Record, Records, save
from benchmarks.timing import Figure, Operation, Sample, as_call, as_command, measure, plain_loop

Interface = Callable[[Operation], Sample]
INTERFACES: dict[str, Interface] = {"command": as_command, "python": as_call}
BATCH, BATCH_AGAIN, PLAIN_LOOP = "a batch of resolutions", "the same batch again", "a plain loop of its files"
BUSY = ", busy"
# Also the most effects and searches. Committing more would take longer than all the rest.
_MOST_IN_GIT = 10_000


class Workload:
    def __init__(self, folder: Path, size: int, seed: int, runs: int) -> None:
        self._folder, self._size, self._runs = folder, size, runs
        self._slow_runs = max(1, min(runs, 50_000 // size))
        self._records = Records(seed)
        self._numbers = count(size)
        self._resolutions = save(folder / "resolutions.jsonl", map(self._records.resolution, range(size)))
        self._assessments = save(folder / "assessments.jsonl", map(self._assessment, range(size)))

    def rows(self, interface: str) -> Iterator[tuple[str, Figure]]:
        """Build a ledger through one interface, and time each piece of work on it."""
        yield from self._batches(INTERFACES[interface])
        if interface == "command":
            yield PLAIN_LOOP, measure(lambda: plain_loop(self._root, self._new_folder()), self._slow_runs)
        for part in (
            self._views,
            self._writes,
            self._integrity,
            self._handoffs,
            self._with_effects,
            self._insight,
            self._amendments,
            self._copies,
        ):
            yield from part(INTERFACES[interface])
        for name in ("schema", "example"):
            operation = Operation(self._root, [name, "resolution"], name, {"name": "resolution"})
            yield f"`{name}`", measure(partial(INTERFACES[interface], operation), self._runs)

    def _batches(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        def into_empty_ledger() -> Sample:
            self._begin_ledger()
            os.sync()
            return run(self._batch("ingest", "resolution", self._resolutions))

        def into_this_ledger(command: str, kind: str | None, path: Path) -> Sample:
            self._warm_page_cache()
            return run(self._batch(command, kind, path))

        yield BATCH, measure(into_empty_ledger, self._slow_runs)
        again = partial(into_this_ledger, "ingest", "resolution", self._resolutions)
        yield BATCH_AGAIN, measure(again, self._slow_runs)
        assessments = partial(into_this_ledger, "import", None, self._assessments)
        yield "`import` of as many assessments", measure(assessments, 1)

    def _views(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        authority = {"resolution_id": self._records.identity("res", 0)}
        current = self._operation("current", **authority)
        handoff = self._operation("handoff", revision="9f2c1e7", source="STATE.md", **authority)
        self._warm_page_cache()
        states: dict[str, Callable[[], object]] = {
            "index warm": lambda: None,
            "after one `assess`": lambda: as_command(self._write("assess", self._assessment)),
            "after one `ingest`": lambda: as_command(self._write("ingest", self._records.resolution)),
            "no index": self._drop_index,
        }
        for view in (current, handoff):
            run(view)
            for state, prepare in states.items():

                def sample(prepare: Callable[[], object] = prepare, view: Operation = view) -> Sample:
                    prepare()
                    return run(view)

                runs = self._runs if state == "index warm" else min(self._runs, 5)
                yield f"`{view.method}`, {state}", measure(sample, runs)

    def _writes(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        makers = {
            "ingest": self._records.resolution,
            "assess": self._assessment,
            "observe-search": self._records.search,
            "observe-effect": self._records.effect,
        }
        for command, make in makers.items():
            yield (
                f"`{command}`, one record",
                measure(lambda c=command, m=make: run(self._write(c, m)), self._runs),
            )

    def _integrity(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        self._warm_page_cache()
        yield "`verify`", measure(partial(run, self._operation("verify")), self._slow_runs)
        yield "`seal`, the first", measure(partial(run, self._operation("seal")), 1)
        yield "`verify`, all sealed", measure(partial(run, self._operation("verify")), self._slow_runs)

    def _handoffs(self, run: Interface, suffix: str = "") -> Iterator[tuple[str, Figure]]:
        (self._root / "STATE.md").write_text("The state of the work.\n" * 200)
        in_git = self._size <= _MOST_IN_GIT
        self._git("init", "--quiet")
        self._git("add", "." if in_git else "STATE.md")
        self._git("commit", "--quiet", "--allow-empty", "--message", "Record")
        revision, file = self._git("rev-parse", "HEAD"), str(self._folder / "handoff.json")
        declared = {"source": "STATE.md", "resolution_id": self._records.identity("res", 0)}
        operations = {
            "`handoff`, recording": self._operation(
                "handoff", **declared, revision=revision, name="work", record=True
            )
        }
        # With a shorter revision it is another document, of which there is no recording.
        as_command(self._operation("handoff", **declared, revision=revision[:12], output=file))
        for command in ("check-handoff", "brief"):
            operations[f"`{command}`, by name"] = by_name = self._operation(command, name="work")
            if in_git:
                operations[f"`{command}`, unrecorded"] = by_name._replace(
                    arguments=[command, "--input", file], keywords={"handoff": file}
                )
        for label, operation in operations.items():
            run(operation)
            yield label + suffix, measure(partial(run, operation), self._runs)
        if in_git and not suffix:
            yield (
                "`verify`, since a commit",
                measure(partial(run, self._operation("verify", since="HEAD")), self._slow_runs),
            )

    def _with_effects(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        yield from capturing.effects(self._root, run, self._runs, "")
        numbers = range(-min(self._size, _MOST_IN_GIT), 0)
        records = chain(map(self._records.effect, numbers), map(self._records.search, numbers))
        as_command(self._batch("import", None, save(self._folder / "others.jsonl", records)))
        yield from self._handoffs(run, BUSY)
        yield f"`effects`{BUSY}", measure(partial(run, self._operation("effects")), min(self._runs, 5))
        yield from capturing.effects(self._root, run, self._runs, BUSY)
        yield from capturing.records(self._root, run, self._runs, self._records.identity("res", 0))

    def _queries(self) -> dict[str, Operation]:
        def listing(kind: str, **filters: str | bool | int) -> Operation:
            operation = self._operation("list", **filters, limit=50)
            arguments, keywords = [*operation.arguments, kind], operation.keywords | {"kind": kind}
            return Operation(self._root, arguments, "list_records", keywords)

        identity, output = self._records.identity("res", 0), str(self._folder / "output")
        return {
            "`list`, 50 by contract and model": listing(
                "resolutions", contract="triage.cache", model="model-a"
            ),
            "`list`, 50 unassessed": listing("resolutions", unassessed=True),
            "`list`, 50 by verdict": listing("resolutions", semantic="incorrect"),
            "`list`, 50 by a rare word": listing("resolutions", text="req-4242"),
            "`list`, 50 by an absent phrase of common words": listing("resolutions", text="cache " * 7),
            "`list`, 50 searches by target": listing("searches", target="rollback"),
            "`show`": Operation(self._root, ["show", identity], "show", {"identity": identity}),
            "`calibration`": self._operation("calibration"),
            "`stats`": self._operation("stats"),
            "`report`, as HTML": self._operation("report", output=output),
            "`report`, as Markdown": self._operation("report", output=output, format="markdown"),
        }

    def _insight(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        indexed, output = self._queries(), str(self._folder / "output")
        by_contract, report = indexed["`list`, 50 by contract and model"], indexed["`report`, as HTML"]
        self._warm_page_cache()
        for label, operation in indexed.items():
            run(operation)
            yield label, measure(partial(run, operation), min(self._runs, 9))

        def after(prepare: Callable[[], object], operation: Operation) -> Sample:
            prepare()
            return run(operation)

        def ingest() -> None:
            as_command(self._write("ingest", self._records.resolution))

        yield "`list`, after one `ingest`", measure(partial(after, ingest, by_contract), min(self._runs, 3))
        self._warm_page_cache()
        yield "`report`, in a fresh clone", measure(partial(after, self._drop_index, report), self._slow_runs)
        for label, options in (
            ("JSON Lines", {}),
            ("CSV of resolutions", {"format": "csv", "kind": "resolution"}),
        ):
            export = self._operation("export", output=output, **options)
            yield f"`export`, {label}", measure(partial(run, export), self._slow_runs)

    def _amendments(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        numbers, runs = count(1), min(self._runs, self._size // 3, 5)

        def amend(command: str) -> Sample:
            keywords = {"kind": "assessment", "identity": self._records.identity("asm", next(numbers))}
            arguments = [command, *keywords.values(), "--reason=a slip"]
            return run(Operation(self._root, arguments, command, keywords | {"reason": "a slip"}))

        yield "`retract`", measure(partial(amend, "retract"), runs)
        current = self._operation("current", resolution_id=self._records.identity("res", 0))
        run(current)
        yield "`current`, with retractions", measure(partial(run, current), self._runs)
        yield "`redact`", measure(partial(amend, "redact"), runs)
        if self._size <= _MOST_IN_GIT:
            self._git("add", ".")
            self._git("commit", "--quiet", "--message", "Record")
            yield "`resolve-merge`, one clash", measure(partial(self._resolve_a_clash, run), runs)
            yield "`restore`, all searches", measure(partial(self._restore_searches, run), 1)

    def _copies(self, run: Interface) -> Iterator[tuple[str, Figure]]:
        if self._size <= _MOST_IN_GIT:
            root = str(self._new_folder())
            copy = Operation(
                self._root, ["copy", "--to", root], "copy_to", {"target": {"root": root, "store": "files"}}
            )
            yield "`copy` to a folder", measure(partial(run, copy), 1)

    def _begin_ledger(self) -> None:
        self._root = self._new_folder()

    def _resolve_a_clash(self, run: Interface) -> Sample:
        record = self._records.resolution(next(self._numbers))
        for side in (["switch", "--quiet", "--force-create", "side"], ["switch", "--quiet", "-"]):
            self._git(*side)
            as_command(self._write("ingest", lambda _, side=side: record | {"selectedChoice": side[-1]}))
            self._git("add", ".")
            self._git("commit", "--quiet", "--message", "Record")
        with suppress(subprocess.CalledProcessError):
            self._git("merge", "side")
        sample = run(self._operation("resolve-merge", keep="ours"))
        self._git("commit", "--quiet", "--no-edit")
        return sample

    def _restore_searches(self, run: Interface) -> Sample:
        for folder in ("search-observations", "raw/search-observations"):
            (self._root / ".ros/ordo" / folder).rename(self._new_folder())
        return run(Operation(self._root, ["restore", "--from=HEAD"], "restore", {"reference": "HEAD"}))

    def _drop_index(self) -> None:
        shutil.rmtree(self._root / ".ros/ordo/cache", ignore_errors=True)

    def _git(self, *arguments: str) -> str:
        settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
        done = subprocess.run(
            ["git", *settings, *arguments], cwd=self._root, capture_output=True, text=True, check=True
        )
        return done.stdout.strip()

    def _assessment(self, number: int) -> Record:
        return self._records.assessment(number, self._size)

    def _write(self, command: str, make: Callable[[int], Record]) -> Operation:
        path = str(save(self._folder / "record.json", [make(next(self._numbers))]))
        return Operation(self._root, [command, "--input", path], command.replace("-", "_"), {"record": path})

    def _batch(self, command: str, kind: str | None, path: Path) -> Operation:
        return Operation(
            self._root, [command, "--input", str(path)], "import_records", {"inputs": str(path), "kind": kind}
        )

    def _operation(self, command: str, **keywords: str | bool | int) -> Operation:
        options = [
            f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}"
            for name, value in keywords.items()
        ]
        return Operation(self._root, [command, *options], command.replace("-", "_"), dict(keywords))

    def _warm_page_cache(self) -> None:
        # In a process of its own, since a child's peak memory starts from its parent's.
        read_all = ["find", self._root, "-type", "f", "-exec", "cat", "{}", "+"]
        subprocess.run(read_all, stdout=subprocess.DEVNULL, check=True)

    def _new_folder(self) -> Path:
        return self._folder / f"root-{next(self._numbers)}"
