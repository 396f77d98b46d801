import json
import shutil
import sys

import pytest

from ros_ordo import HistoryUnavailable, UsageError, capture
from tests.support.processes import commit, git, obey_file_modes, posix_only, refusal, ros

pytestmark = posix_only


@pytest.fixture(autouse=True)
def project(root):
    git(root, "init")
    for name, content in {
        "src/a.py": "one\r\nNeedle(1)\r\n",
        "src/empty": "",
        "doc/é:b.md": "text",
        ".gitignore": "*.log",
    }.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content.encode())
    commit(root)


@pytest.fixture
def search(ledger, root):
    def run(pattern="hidden", *paths, folder=root, **options):
        return capture.search("the target", pattern, paths, folder=folder, ledger=ledger, **options).record

    return run


def command(folder, *arguments, **options):
    return ros("capture", "search", "--target", "t", *arguments, cwd=folder, **options)


def test_matches_are_printed_from_the_working_folder_and_only_counted_in_the_record(ledger, root):
    done = command(root / "doc", "--pattern", r"needle\(\d|^TEXT", "-i", "..")
    assert (done.returncode, done.stdout.decode()) == (0, "é:b.md:1:text\n../src/a.py:2:Needle(1)\n")
    (record,) = ledger.list_records("searches").records
    assert (record["outcome"], record["coverage"], record["scope"]) == ("found", "complete", ".")
    assert record["stateReference"] == f"commit:{git(root, 'rev-parse', 'HEAD').strip()}"
    assert record["unlisted"] == {"filesSearched": 4, "matchingLines": 2}
    assert record["observationId"] in done.stderr.decode()


def submodule(root):
    git(
        root,
        "update-index",
        "--add",
        "--cacheinfo",
        f"160000,{git(root, 'rev-parse', 'HEAD').strip()},src/lib",
    )


def tracked(name, content):
    def add(root):
        (root / name).write_bytes(content)
        commit(root)

    return add


def lfs_pointer(root):
    tracked("src/big.csv", b"version v1\noid sha256:00\nsize 9\n")(root)
    (root / ".git/info/attributes").write_text("*.csv filter=lfs")


def link(root):
    (root / "src/link").symlink_to("a.py")
    commit(root)


def assumed_unchanged(root):
    git(root, "update-index", "--assume-unchanged", "src/a.py")
    (root / "src/a.py").write_text("hidden")


@pytest.mark.parametrize(
    ("prepare", "exclusion"),
    [
        (lambda root: (root / "src/new.py").write_text("hidden"), "untracked files: 1"),
        (lambda root: git(root, "init", "src/nested"), "untracked files: 1"),
        (lambda root: (root / "src/x.log").write_text("hidden"), "ignored files: 1"),
        (tracked("src/wide.txt", "hidden".encode("utf-16")), "binary files: 1 (src/wide.txt)"),
        (tracked("src/.gitattributes", b"*.py binary"), "binary files: 1 (src/a.py)"),
        (submodule, "submodules: 1 (src/lib)"),
        (lfs_pointer, "Git LFS pointers: 1 (src/big.csv)"),
        (link, "links and other special files: 1 (src/link)"),
        (assumed_unchanged, "files that git assumes unchanged: 1 (src/a.py)"),
        (
            lambda root: git(root, "sparse-checkout", "set", "--cone", "doc"),
            "files outside the sparse checkout: 2 (src/a.py, src/empty)",
        ),
    ],
)
def test_whatever_is_passed_over_makes_its_own_scope_partial(root, search, prepare, exclusion):
    prepare(root)
    for scope in (".", "src"):
        record = search("hidden", scope)
        assert (record["outcome"], record["coverage"], record["exclusions"]) == (
            "searched-not-found",
            "partial",
            [exclusion],
        )
    assert search("hidden", "doc")["coverage"] == "complete"


@pytest.mark.skipif(sys.platform != "linux", reason="gives up a Linux capability")
@pytest.mark.parametrize("closed", ["src/a.py", "src", "new"])
def test_what_cannot_be_read_is_an_error_in_the_record(root, closed):
    (root / "new").mkdir()
    (root / closed).chmod(0)
    record = json.loads(command(root, "--pattern", "Needles", "--json", preexec_fn=obey_file_modes).stdout)[
        "record"
    ]
    (root / closed).chmod(0o700)
    assert (record["coverage"], len(record["errors"])) == ("partial", 1)


@pytest.mark.parametrize("prepare", [submodule, lambda root: git(root, "init", "src/nested")])
def test_a_pattern_of_paths_reaches_into_repositories_that_it_does_not_name(root, search, prepare):
    prepare(root)
    assert [search("hidden", path)["coverage"] for path in ("*.py", "src/*.py", "doc/*")] == [
        "partial",
        "partial",
        "complete",
    ]


def test_line_ends_and_foreign_bytes_hide_no_match_in_silence(root, search):
    tracked("doc/utf8", "é€\U0001f600".encode())(root)
    assert (search("^one$")["outcome"], search("a.b")["coverage"]) == ("found", "complete")
    tracked("src/latin1", b"see caf\xe9 load(x)")(root)
    assert search(r"see.*load")["exclusions"] == ["files that are not UTF-8: 1 (src/latin1)"]
    assert search(r"load\(").items() >= {"outcome": "found", "coverage": "complete"}.items()


def test_the_ledger_is_outside_every_scope_and_state(root, search):
    (root / "src/.ros").mkdir()
    (root / "src/.ros/note").write_text("hidden")
    records = [search(), search()]
    commit(root)
    records.append(search())
    shutil.rmtree(root / ".ros")
    records.append(search())
    members = ("outcome", "coverage", "stateReference")
    assert {tuple(map(record.get, members)) for record in records} == {
        ("searched-not-found", "complete", records[0]["stateReference"])
    }


def test_each_dirty_tree_has_a_state_of_its_own(root, search):
    states = [search()["stateReference"]]
    for content in ("hidden", "other", "hidden", None):
        (root / "src/a.py").write_text(content) if content else (root / "src/a.py").unlink()
        record = search()
        assert (record["outcome"] == "found", record["coverage"]) == (content == "hidden", "complete")
        states.append(record["stateReference"])
    assert (len(set(states)), states[1]) == (4, states[3])


def test_a_repository_with_no_commit_can_be_searched(root, search):
    git(root, "checkout", "--orphan", "new")
    assert search("Needle")["stateReference"].startswith("commit:none+dirty:sha256:")


def test_settings_of_git_change_nothing(root):
    expected = command(root / "src", "--pattern", r"Needle\(\d").stdout
    for setting in (
        "color.ui=always",
        "grep.patternType=fixed",
        "grep.column=true",
        "submodule.recurse=true",
    ):
        git(root, "config", *setting.split("="))
    assert (
        command(root / "src", "--pattern", r"Needle\(\d", env={"GIT_ICASE_PATHSPECS": "1"}).stdout
        == expected
        == b"a.py:2:Needle(1)\n"
    )


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        *((pattern, ()) for pattern in ("(", "[a", "", "a\n")),
        *(
            ("x", paths)
            for paths in (
                ["scr"],
                ["src", "*.rs"],
                [".ros"],
                ["*.json"],
                [".."],
                [""],
                [":!src"],
                ["x.log"],
                ["doc"],
            )
        ),
    ],
)
def test_a_bad_pattern_or_path_is_never_a_miss(ledger, root, search, pattern, paths):
    search()
    commit(root)
    (root / "x.log").write_text("x")
    shutil.rmtree(root / "doc")
    with pytest.raises(UsageError):
        search(pattern, *paths)
    assert len(ledger.list_records("searches").records) == 1


def test_a_pattern_is_never_an_option_and_a_match_cannot_drive_the_terminal(root):
    (root / "src/a.py").write_bytes(b"--version(\x1b[2J\xff\n")
    assert (
        command(root, "-F", "--pattern=--version(").stdout.decode()
        == "src/a.py:1:--version(\\u001b[2J\ufffd\n"
    )


def test_outside_a_repository_it_fails(search, tmp_path):
    with pytest.raises(HistoryUnavailable, match="not a git repository"):
        search(folder=tmp_path)
    refusal(command(tmp_path, "--pattern", "x"), "history-unavailable")
