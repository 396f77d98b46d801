"""Walk through one release in a scratch folder, and write a report to the path given: `make demo`."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ros_ordo.records.kinds import OBSERVED
from scripts import study

RELEASE = Path(__file__).parent.parent / "fixtures" / "release"
COMMAND_OF = {kind.name: kind.command for kind in OBSERVED}


def heading(text: str) -> None:
    print(f"\n# {text}")


def ordo(folder: Path, *arguments: str, exit_code: int = 0) -> None:
    print(f"$ ros ordo {shlex.join(arguments)}", flush=True)
    command = [sys.executable, "-m", "ros_ordo", "--root", ".", "ordo", *arguments]
    if subprocess.run(command, cwd=folder, stderr=subprocess.STDOUT, check=False).returncode != exit_code:
        sys.exit(f"That command should have exited with {exit_code}.")


def demonstrate(folder: Path, report: Path) -> None:
    heading("Record the history of release 2.4.0")
    for record in sorted(RELEASE.glob("*.json")):
        shutil.copy(record, folder)
        ordo(folder, COMMAND_OF[record.name.split("-")[1]], "--input", record.name)

    heading("A repeat is safe, and writes nothing")
    shipped = "07-resolution-ship-rc2.json"
    ordo(folder, "ingest", "--input", shipped)

    heading("Other facts under the same id are refused")
    rewritten = json.loads((folder / shipped).read_bytes()) | {"selectedChoice": "hold"}
    (folder / "rewritten.json").write_text(json.dumps(rewritten))
    ordo(folder, "ingest", "--input", "rewritten.json", exit_code=1)

    heading("The current view: the decision that you declare current, with its assessment")
    authority = ("--resolution-id", "ship-rc2", "--superseded-resolution", "ship-rc1")
    ordo(folder, "current", *authority)

    heading("A handoff for the next agent")
    (folder / "STATE.md").write_text("2.4.0 is out.\n")
    ordo(
        folder,
        *(
            "handoff",
            "--revision",
            "e93f1a6",
            "--source",
            "STATE.md",
            *authority,
            "--record",
            "--name",
            "release",
        ),
        *("--fact", "2.4.0 is published; the upload timed out but went through"),
        *("--unknown", "whether third-party plugins call load_ini_config"),
        *("--next-action", "deprecate load_ini_config in 2.5.0"),
    )

    heading("The next agent reads its brief, after the state has changed")
    (folder / "STATE.md").write_text("2.4.1 is under way.\n")
    ordo(folder, "brief", "--name", "release")

    heading("Has anyone looked for this?")
    ordo(folder, "list", "searches", "--target", "load_ini_config")

    heading(f"Is stated confidence borne out? Real answers of ten models, from {study.CREDIT}")
    records = (record for table in study.tables() for record in study.records(table))
    (folder / "sat.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in records))
    ordo(folder, "import", "--input", "sat.jsonl")
    ordo(folder, "calibration", "--model", "GPT-4o")
    ordo(folder, "report", "--output", str(report))

    heading("A seal exposes a deleted record")
    ordo(folder, "seal")
    min((folder / ".ros/ordo/assessments").iterdir()).unlink()
    min((folder / ".ros/ordo/raw/assessments").iterdir()).unlink()
    ordo(folder, "verify", exit_code=3)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="ros-demo-") as scratch:
        demonstrate(Path(scratch), Path(sys.argv[1]).absolute())
    heading(f"Open {sys.argv[1]} in a browser for the report")
