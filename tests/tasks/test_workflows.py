import json

import jsonschema
import pytest
import yaml

from ros_ordo import InvalidInput, LimitExceeded, UnsupportedVersion, schema
from ros_ordo.tasks import Task
from tests.support.processes import refusal
from tests.support.tasks import states, task_command

GOOD = """\
schemaVersion: 1
name: own
stages:
  - id: a
    role: plan
    request: Plan {{ goal }}, s'il vous plaît
  - id: b
    role: verification
    request: Check it
"""


def start(root, content, name="own.yaml"):
    (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Task("T", root).start("{{ task }}", workflow=root / name)


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        (
            "    role: plan",
            "    role: plan\n    needs: [b]",
            "6: stages[0].needs makes a cycle: a needs b needs a",
        ),
        ("    role: plan", "    role: plan\n    needs: [c]", '6: stages[0].needs[0] names "c"'),
        (
            "Check it",
            "x\n    gate:\n      aproval: true",
            "11: stages[1].gate.aproval is an unknown key. These",
        ),
        (
            "Check it",
            "x\n    gate: {checks: [{name: t, rn: x}]}",
            "10: stages[1].gate.checks[0].rn is an unknown",
        ),
        (
            "Check it",
            "x\n    gate: {checks: [{name: t, run: true}]}",
            "10: stages[1].gate.checks[0].run must be a",
        ),
        (
            "Check it",
            "x\n    gate: {survivesCodeChanges: true}",
            "10: stages[1].gate.survivesCodeChanges cannot",
        ),
        ("Check it", "x\n    output: {type: text}", "10: stages[1].output.type is no valid JSON Schema"),
        ("Check it", "x\n    output: {$ref: other.json}", '10: stages[1].output["$ref"] is "other.json"'),
        ("Check it", "x\n    role: plan", '10: not valid YAML: the key "role" stands twice'),
        ("Check it", "{{ goal }}", "9: not valid YAML: a key must be text"),
        ("Check it", "!!python/object/apply:os.getcwd []", "9: not valid YAML"),
        ("Check it", "Use {{ gaol }}", '9: stages[1].request has the placeholder "gaol"'),
        ("id: b", "id: b c", "7: stages[1].id must be a name"),
        ("id: b", "id: A", '7: stages[1].id is "A", as is that of an earlier stage'),
        ("    role: plan\n", "", "4: stages[0].role is missing"),
        ("    role: plan", "\trole: plan", "5: not valid YAML"),
        (GOOD, "", "1: schemaVersion is missing"),
        (GOOD, "- a", "1: the file must be an object"),
    ],
)
def test_a_fault_is_refused_with_its_place(root, old, new, place):
    with pytest.raises(InvalidInput) as raised:
        start(root, GOOD.replace(old, new))
    assert f"own.yaml:{place}" in str(raised.value)
    assert not (root / ".ros").exists()


def test_an_unknown_version_is_refused_before_its_keys(root):
    with pytest.raises(UnsupportedVersion, match=r"own\.yaml:2: schemaVersion is 2"):
        start(root, "novel: 1\nschemaVersion: 2")


def test_a_fault_in_json_has_its_line(root):
    with pytest.raises(InvalidInput, match=r"own\.json:2: extra is an unknown key"):
        start(root, json.dumps({"extra": 1} | yaml.safe_load(GOOD), indent="\t"), "own.json")


def test_a_key_that_stands_twice_in_json_has_its_line(root):
    text = json.dumps(yaml.safe_load(GOOD), indent="\t").replace('"id": "b",', '"id": "b",\n"id": "c",')
    with pytest.raises(InvalidInput, match=r'own\.json:12: the member "id" stands twice'):
        start(root, text, "own.json")


@pytest.mark.parametrize(
    "text",
    [
        "a: &a [*a]",
        "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
        "[" * 2000,
        "#" * 300_000,
        'name: "\\ud800"',
        "name: !!binary aGk=",
        "name: !!bool maybe",
        GOOD + "    output: {const: 123456789012345678901234567890}",
        GOOD + "    output: {$ref: '#/required/x', required: [a]}",
        GOOD + "    output: {$ref: '#/required', required: [a]}",
    ],
    ids=range(10),
)
def test_a_file_past_the_limits_is_refused(root, text):
    with pytest.raises((InvalidInput, LimitExceeded)):
        start(root, text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("own.yml", GOOD.replace("\n", "\r\n").encode("utf-8-sig")),
        ("own.yaml", GOOD.encode("utf-16")),
        ("own.json", json.dumps(yaml.safe_load(GOOD), indent="\t").encode("utf-8-sig")),
    ],
    ids=range(3),
)
def test_a_file_as_people_save_it(root, name, content):
    task = start(root, content, name)
    assert task.request("a").startswith("Plan {{ task }}, s'il vous plaît\n")
    assert states(task) == {"a": "ready", "b": "waiting"}


def test_stages_may_stand_in_any_order(root):
    text = GOOD.replace("role: plan", "role: plan\n    needs: [b]").replace("Check it", "x\n    needs: []")
    assert list(states(start(root, text)).items()) == [("b", "ready"), ("a", "waiting")]


@pytest.mark.parametrize(
    ("name", "stages"),
    [("standard", "setup discovery design build verify deliver"), ("bugfix", "reproduce fix verify")],
)
def test_the_shipped_workflows_match_the_published_schema(root, name, stages):
    jsonschema.validate(yaml.safe_load(task_command(root, "workflow", name).stdout), schema("workflow"))
    assert list(states(Task("T", root).start("x", workflow=name))) == stages.split()
    assert "bugfix, standard" in refusal(task_command(root, "workflow", "other"), "usage", 2)
