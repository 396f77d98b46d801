"""Small workflows, and the real `ros task`."""

import json

from ros_ordo.tasks import Task
from tests.support.processes import ros


def stage(id, role="analysis", run=None, **members):
    gate = {"checks": [{"name": "tests", "run": run}]} if run else {}
    return (
        {"id": id, "role": role, "request": "Do {{ goal }}."}
        | members
        | {"gate": gate | members.get("gate", {})}
    )


def workflow_file(root, *stages):
    path = root / ".ros/workflows/own.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"schemaVersion": 1, "name": "own", "stages": stages}, indent=1))
    return path


def started(root, *stages, id="T", goal="the job", **options):
    return Task(id, root).start(goal, workflow=workflow_file(root, *stages), **options)


def accept(task, *names):
    for name in names:
        task.submit(name, f"{name} of {task.id}".encode())
        assert task.gate(name).accepted


def states(task):
    return {each["id"]: each["state"] for each in task.status()["stages"]}


def reasons(verdict):
    return [reason["kind"] for reason in verdict.reasons]


def task_command(root, *arguments, **options):
    return ros("task", *arguments, cwd=root, **options)
