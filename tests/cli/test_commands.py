import json
import os
import stat
import subprocess
import sys

import jsonschema
import pytest

from ros_ordo import __version__
from ros_ordo.records.kinds import OBSERVED
from tests.support.processes import ROS, ordo, posix_only, refusal, ros
from tests.support.records import FIXTURES, KIND_NAMED, as_bytes, paths, resolution, snapshot

HANDOFF = ("handoff", "--revision", "9f2c1e7", "--source", "STATE.md")
INVALID = json.loads((FIXTURES / "invalid-expected.json").read_bytes())


def test_each_example_fits_its_schema_and_is_stored(root):
    for kind in OBSERVED:
        example = ordo(root, "example", kind.name).stdout
        jsonschema.validate(json.loads(example), json.loads(ordo(root, "schema", kind.schema).stdout))
        runs = [
            ordo(root, kind.command, "--input", "-", *flags, stdin=example)
            for flags in (["--dry-run"], [], [])
        ]
        assert [(done.returncode, done.stdout, done.stderr) for done in runs] == [
            (0, b'{"status":"%b"}\n' % status, b"")
            for status in (b"would-store", b"stored", b"already-present")
        ]


@pytest.mark.parametrize("path", sorted((FIXTURES / "invalid").iterdir()), ids=lambda path: path.stem)
def test_an_invalid_record_is_refused_by_name_and_leaves_nothing(root, path):
    done = ordo(root, KIND_NAMED[path.name.split("-")[0]].command, "--input", path)
    message = refusal(done, INVALID[path.name]["code"])
    assert [word for word in [path.name, *INVALID[path.name]["mentions"]] if word not in message] == []
    assert list(root.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "mention"),
    [
        ((), "command is missing"),
        (("ingst",), "ingest"),
        (("ingest",), "--input"),
        (("ingest", "--input", "absent.json"), "absent.json"),
        (("ingest", "--input", ""), "--input"),
        (("current",), "--resolution-id"),
        (("current", "--resolution-id", "a", "--resolution-id", "a"), "--resolution-id"),
        (("current", "--resolution-id", "a", "--root", "."), "--root"),
        (("current", "--resolution-id", "a", "b"), "extra argument"),
        (("handoff", "--revision", "r", "--source", " "), "--source"),
        ((*HANDOFF, "--facts", "x"), "--facts"),
        ((*HANDOFF, "--fact"), "--fact"),
        ((*HANDOFF, "--output", "."), "folder"),
        ((*HANDOFF, "--output", ".ros/ordo/resolutions/x.json"), "inside the ledger"),
        (("schema", "nothing"), "resolution, assessment"),
    ],
)
def test_usage_errors(root, arguments, mention):
    assert mention in refusal(ordo(root, *arguments), "usage", exit_code=2)
    assert list(root.iterdir()) == []


def test_each_handoff_option_fills_its_member_in_the_order_given(ledger, root):
    ledger.ingest(resolution())
    ledger.ingest(resolution("res-0"))
    members = {
        "--authority-artifact": "authoritativeArtifacts",
        "--historical-decision": "historicalDecisionReferences",
        "--fact": "facts",
        "--assumption": "assumptions",
        "--unknown": "unknowns",
        "--obligation": "obligations",
        "--verification": "completedVerification",
        "--next-action": "legalNextActions",
    }
    lists = {flag: [f"z {flag}", "-1 * ~ %PATH%", "", f"z {flag}"] for flag in members}
    options = [word for flag, texts in lists.items() for text in texts for word in (flag, text)]
    done = ordo(root, *HANDOFF, *options, "--resolution-id", "res-1", "--superseded-resolution", "res-0")
    fingerprint = resolution()["stateFingerprint"]
    assert json.loads(done.stdout) == {
        "schema": "ros.handoff-authority",
        "schemaVersion": 1,
        "authority": {"repositoryRevision": "9f2c1e7", "source": "STATE.md", "stateFingerprint": fingerprint},
        "resolutionId": "res-1",
        "supersededResolutionIds": ["res-0"],
        **{members[flag]: texts for flag, texts in lists.items()},
    }


def test_a_refused_handoff_leaves_the_output_file_alone(root):
    assert ordo(root, *HANDOFF, "--output", "out/handoff.json").stdout == b""
    written = {"out/handoff.json": ordo(root, *HANDOFF).stdout}
    refusal(
        ordo(root, *HANDOFF, "--resolution-id", "absent", "--output", "out/handoff.json"), "unknown-reference"
    )
    assert snapshot(root) == written


@posix_only
def test_the_output_keeps_links_modes_and_devices(root):
    (root / "private").touch(mode=0o600)
    (root / "link").symlink_to("private")
    ordo(root, *HANDOFF, "--output", "link")
    assert (root / "private").read_bytes() == ordo(root, *HANDOFF, "--output", "/dev/stdout").stdout != b""
    assert stat.S_IMODE((root / "private").stat().st_mode) == 0o600


@pytest.mark.parametrize("position", [0, 1, 4])
def test_root_may_stand_anywhere_and_the_input_is_relative_to_it(root, position):
    (root / "in.json").write_bytes(as_bytes(resolution()))
    arguments = ["ordo", "ingest", "--input", "in.json"]
    arguments[position:position] = ["--root", root.name]
    assert ros(*arguments, cwd=root.parent, env={"ROS_ROOT": "overridden"}).returncode == 0
    assert paths(root, "resolution", "res-1")[1].exists()


@pytest.mark.parametrize(
    ("markers", "variable", "expected"),
    [
        ([".git", "a/.ros/ordo"], "", "a"),
        ([".ros/ordo", "a/.git"], "", "a"),
        ([".git", "a/.ros"], "", "."),
        (["a/.ros"], "", "a/b"),
        (["a/.git"], "../../chosen", "chosen"),
    ],
)
def test_the_root_is_found(root, markers, variable, expected):
    for folder in (*markers, "a/b"):
        (root / folder).mkdir(parents=True)
    (root / "a/b/in.json").write_bytes(as_bytes(resolution()))
    assert (
        ros("ordo", "ingest", "--input", "in.json", cwd=root / "a/b", env={"ROS_ROOT": variable}).returncode
        == 0
    )
    assert paths(root / expected, "resolution", "res-1")[1].exists()


def test_output_is_the_same_bytes_in_any_zone_and_locale(ledger, root):
    ledger.ingest(resolution("隔離-é"))
    hostile = {"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    environments = (None, hostile, {"PYTHONIOENCODING": "cp437"})
    (output,) = {ordo(root, "current", "--resolution-id", "隔離-é", env=env).stdout for env in environments}
    assert '"隔離-é"'.encode() in output


def test_recorded_text_cannot_drive_the_terminal(ledger, root):
    hostile = "\x1b[2J\x9b31m\nERROR forged"
    ledger.ingest(resolution(hostile, selectedChoice=hostile))
    current = ordo(root, "current", "--resolution-id", hostile).stdout
    conflict = ordo(root, "ingest", "--input", "-", stdin=as_bytes(resolution(hostile))).stderr
    repeat = ordo(
        root,
        "ingest",
        "--input",
        "-",
        stdin=as_bytes(resolution(hostile, selectedChoice=hostile, **{hostile: 1})),
    )
    assert json.loads(current)["resolution"]["selectedChoice"] == hostile
    for output in (current, conflict, repeat.stderr, ordo(root, "ingest", "--input", hostile).stderr):
        assert b"forged" in output
        assert b"\nERROR" not in output
        assert output.decode().replace("\n", "").isprintable()


@posix_only
def test_a_closed_pipe_is_quiet(root):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [ROS, "ordo", *HANDOFF], cwd=root, stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_is_a_failure(root):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [ROS, "ordo", *HANDOFF], cwd=root, stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr[:15]) == (1, b"ERROR io-error:")


@posix_only
def test_endless_input_is_refused(root):
    refusal(ordo(root, "ingest", "--input", "/dev/zero"), "limit-exceeded")


def test_version(root):
    assert ros("--version", cwd=root).stdout.decode().strip() == f"ros-ordo {__version__}"


@posix_only
def test_output_to_a_redirected_stream_keeps_the_log(root):
    script = f"{{ echo before; {ROS} ordo {' '.join(HANDOFF)} --output /dev/stdout; echo after; }} >> log"
    subprocess.run(["sh", "-c", script], cwd=root, check=True)
    assert (root / "log").read_bytes() == b"before\n%bafter\n" % ordo(root, *HANDOFF).stdout


@posix_only
def test_a_closed_standard_input_and_a_blank_root_variable_are_usage_errors(root):
    refusal(ordo(root, "ingest", "--input", "-", preexec_fn=lambda: os.close(0)), "usage", exit_code=2)
    assert "ROS_ROOT" in refusal(ros("ordo", *HANDOFF, cwd=root, env={"ROS_ROOT": " "}), "usage", exit_code=2)
