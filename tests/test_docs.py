"""Runs the docs' examples."""

import re
import shutil
import subprocess
import sys

import duckdb
import jsonschema
import pytest
import yaml

import ros_ordo
from ros_ordo import Ledger, RosError, capture, flow, tasks
from ros_ordo.guard.project import Project
from ros_ordo.guard.rules import RULES
from tests.support.docs import blocks, text_of
from tests.support.hooks import set_policy
from tests.support.processes import commit, git, posix_only, shell_environment
from tests.support.records import REPOSITORY, assessment, release, resolution

pytestmark = posix_only

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CHANGELOG.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def shell(script, folder, **variables):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = shell_environment() | variables
    return subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, text=True, check=False, **streams
    )


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console", "python")], ids=lambda page: page.name
)
def test_examples_do_what_they_show(root, page):
    git(root, "init")
    commit(root)
    for language, body in blocks(page, "console", "python"):
        if language == "python":
            subprocess.run([sys.executable, "-c", body], cwd=root, check=True)
            continue
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", body, re.MULTILINE):
            done = shell(command, root)
            assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), done.stdout, re.DOTALL), (
                done.stdout
            )
            assert bool(done.returncode) == shown.startswith(("ERROR", "stale", "unfinished"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_every_public_name_and_error_code_is_documented():
    exports = {name: getattr(ros_ordo, name) for name in ros_ordo.__all__}
    methods = [name for name in dir(Ledger) if not name.startswith("_")]
    codes = [
        value.code
        for value in exports.values()
        if value in RosError.__subclasses__() and "code" in vars(value)
    ]
    assert [name for name in [*exports, *methods, *codes] if name not in text_of("docs/python.md")] == []
    assert [code for code in codes if f"`{code}`" not in text_of("docs/commands.md")] == []


@pytest.mark.parametrize(("layer", "names"), [(capture, "capture wrapper"), (tasks, "tasks"), (flow, "flow")])
def test_every_public_name_and_error_code_of_a_layer_is_documented(layer, names):
    pages = "".join(text_of(f"docs/{name}.md") for name in names.split())
    codes = [code for name in layer.__all__ if (code := getattr(getattr(layer, name), "code", None))]
    assert [word for word in [*layer.__all__, *codes] if not re.search(rf"[`.]{word}\b", pages)] == []


def test_the_settings_shown_for_tasks_are_valid(root):
    shown = blocks("docs/workflows.md", "yaml") + blocks("docs/flow.md", "yaml")
    (root / ".ros").mkdir()
    for name, (_, text) in zip(("workflow", "tasks", "flow"), shown, strict=True):
        jsonschema.validate(yaml.safe_load(text), ros_ordo.schema(name))
        (root / f".ros/{name}.yaml").write_text(text)
    task = tasks.Task("T", root).start("a goal", workflow=root / ".ros/workflow.yaml")
    assert task.pin() == {"tests": "python -m pytest -q"}
    with pytest.raises(flow.MissingWorker, match="author runs my-agent"):
        flow.run(task)


def test_the_policy_shown_is_valid_and_every_rule_is_documented(root):
    ((_, text),) = blocks("docs/policy.md", "yaml")
    set_policy(root, text)
    assert Project(str(root)).policy["roles"]
    assert [
        rule
        for rule, (answer, _) in RULES.items()
        if f"| `{rule}` | {answer} |" not in text_of("docs/policy.md")
    ] == []


def test_the_duckdb_query_reads_an_export(ledger, root, monkeypatch):
    ((_, query),) = blocks("docs/report.md", "sql")
    ledger.import_records([*release(), assessment("outranked", "ship-rc2", semantic="incorrect")])
    for identity, semantic, recorded in (
        ("1", "incorrect", "2030-01-02t00:00z"),
        ("2", "confirmed", "2030-01-01 00:00Z"),
    ):
        ledger.assess(assessment(identity, "version-number", semantic=semantic, recordedAt=recorded))
    for kind in ("resolutions", "assessments"):
        ledger.export(root / f"{kind}.csv", kind=kind)
    monkeypatch.chdir(root)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        rows = database.sql(query).fetchall()
    assert rows == [("cleanup.dead-code", 1, 1), ("release.readiness", 2, 0), ("release.version", 1, 1)]


def test_purging_a_redacted_secret_from_git_leaves_the_seals_intact(ledger, root, repository, tmp_path):
    ((_, purge),) = blocks("docs/mistakes.md", "sh")
    ledger.ingest(resolution(selectedChoice="planted-5ecre7"))
    seal = ledger.seal().seal
    commit(root)
    ledger.redact("resolution", "res-1", reason="a token")
    commit(root)
    git(tmp_path, "clone", "--no-local", root, "clone")
    assert "5ecre7" in git(tmp_path / "clone", "log", "--all", "--patch")
    assert shell(purge, tmp_path / "clone", SECRET="planted-5ecre7").returncode == 0
    assert "5ecre7" not in git(tmp_path / "clone", "log", "--all", "--patch")
    assert Ledger(tmp_path / "clone").verify(seals=[seal]).findings == ()


def test_the_ci_recipe_keeps_the_records_of_jobs_that_overlap(root, tmp_path):
    (_, script), (_, workflow) = blocks("docs/ci.md", "sh", "yaml")
    steps = [step["run"] for step in yaml.safe_load(workflow)["jobs"]["decide"]["steps"] if "run" in step][1:]
    git(root, "init")
    (root / "ci").mkdir()
    (root / "ci/commit-ledger.sh").write_text(script)
    (root / "ci/decide.sh").write_text('ros ordo example resolution | sed "s/res-1/$1/; s/ship/$RUNNER/"\n')
    commit(root)
    remote = tmp_path / "remote.git"
    git(tmp_path, "clone", "--bare", root, remote)
    runners = {"first": "run-1", "second": "run-2", "clashing": "run-1"}
    for runner in runners:
        git(tmp_path, "clone", "--depth=1", remote.as_uri(), runner)
        git(tmp_path / runner, "switch", "--detach")
    failed = []
    for runner, identity in runners.items():
        (tmp_path / runner / "ci/decide.sh").chmod(
            0o755
        )  # A job's other changes must stay out of the commit.
        variables = {"RUNNER_TEMP": str(tmp_path), "GITHUB_SHA": "9f2c1e7", "GITHUB_REF_NAME": "main"}
        if shell(
            "\n".join(steps), tmp_path / runner, RUNNER=runner, RESOLUTION_ID=identity, **variables
        ).returncode:
            failed.append(runner)
    git(root, "pull", remote, "main")
    assert failed == ["clashing"]
    assert Ledger(root).current("run-1", superseded=["run-2"])["resolution"]["selectedChoice"] == "first"
    assert git(root, "diff", "--name-only", "HEAD~2", "--", "ci") == ""


@pytest.mark.parametrize(("change", "exit_code"), [("adds", 0), ("rewrites", 3)])
def test_the_pull_request_recipe_at_depth_two(ledger, root, repository, tmp_path, change, exit_code):
    ((_, workflow),) = blocks("docs/integrity.md", "yaml")
    checkout, *_, check = yaml.safe_load(workflow)
    ledger.ingest(resolution())
    commit(root)
    git(root, "switch", "--create", "pull-request")
    if change == "rewrites":
        shutil.rmtree(root / ".ros")
    for branch in ("pull-request", "pull-request", "main"):
        git(root, "switch", branch)
        ledger.ingest(resolution(branch))
        commit(root)
    git(root, "switch", "--create", "test-merge")
    git(root, "merge", "--no-ff", "pull-request")
    for branch in ("test-merge", "pull-request"):
        git(
            tmp_path,
            "clone",
            f"--depth={checkout['with']['fetch-depth']}",
            "--branch",
            branch,
            root.as_uri(),
            branch,
        )
    assert shell(check["run"], tmp_path / "test-merge").returncode == exit_code
    assert shell(check["run"], tmp_path / "pull-request").returncode != 0


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="signs with ssh-keygen")
def test_a_signed_tag_anchors_a_seal(ledger, root, repository, tmp_path):
    (_, anchor), (_, check) = blocks("docs/integrity.md", "sh")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    (tmp_path / "signers").write_text(f"* {(tmp_path / 'key.pub').read_text()}")
    git(root, "config", "gpg.format", "ssh")
    git(root, "config", "user.signingKey", tmp_path / "key")
    git(root, "config", "gpg.ssh.allowedSignersFile", tmp_path / "signers")
    ledger.ingest(resolution())
    assert [shell(script, root).returncode for script in (anchor, check)] == [0, 0]
    shutil.rmtree(root / ".ros")
    ledger.ingest(resolution(selectedChoice="hold"))
    forged = ledger.seal().seal
    assert shell(check, root).returncode == 3
    git(root, "tag", "--force", "--message", forged, "ledger-1.8.0")
    assert shell(check, root).returncode == 1
