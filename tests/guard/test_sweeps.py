"""A command that reaches credentials through their folder. The real program says whether it does."""

import os
import shutil
import subprocess

import pytest

from ros_ordo.guard import evaluation
from tests.support.hooks import AGENTS, event, heard, reply, set_policy, shell, verdict
from tests.support.processes import commit, git, posix_only

pytestmark = posix_only

SECRET = "s3cr3t-9f2"


@pytest.fixture(autouse=True)
def project(root):
    set_policy(root, "")
    (root / "api/deep").mkdir(parents=True)
    (root / "src").mkdir()
    (root / "src/app.py").write_text("DATABASE_URL = os.environ['DATABASE_URL']  # TODO\n")
    (root / "src/test.pem").write_text("TODO FIXTURE\n")
    commit(root)
    (root / ".env").write_text(f"DATABASE_URL=postgres://me:{SECRET}@db\r\nAPI_KEY={SECRET}\r\n")
    with (root / ".env").open("a") as file:
        file.write(f"PORT=3000\n# Local settings\n# OLD_TOKEN={SECRET}\nLOG_LEVEL='info'\n")
    (root / "api/deep/secrets.yaml").write_text(f"stripe: {SECRET}\n")


def judged(root, command):
    (answer,) = {verdict(agent, shell(agent, root, command)) for agent in AGENTS}
    return answer


def output(root, command):
    return subprocess.run(
        ["bash", "-c", command], cwd=root, capture_output=True, text=True, check=False
    ).stdout


SEARCHES = r"""
grep -rn DATABASE_URL .
grep -r DATABASE_URL
grep -R -i api_key ./
grep -r api_key .
grep -rn TODO .
grep -rn FIXTURE .
grep -rn DATABASE_URL src
grep -rn DATABASE_URL *
grep -rn stripe *
grep -rn stripe api
cd api && grep -r stripe .
cd src && grep -r API_KEY ..
grep -r stripe --exclude-dir=deep .
grep -r stripe --exclude-dir={deep,node_modules} .
grep -r DATABASE_URL --exclude='.env*' .
grep -r DATABASE_URL --include='*.py' .
grep -r stripe --include='*.yaml' .
grep -rl DATABASE_URL .
grep -rc DATABASE_URL .
grep -rv TODO .
grep -r '' .
grep -r . api
grep -rE '[A-Z]+_KEY' .
grep -rE 'nothing|API_KEYS?' .
grep -rE '\bAPI_KEY\b' .
grep -rE '(TODO|FIXME):' .
grep -r 'TODO\|FIXME' .
grep -r 'nothing\|postgres://' .
grep -r -e nothing -e API_KEY .
grep -r 'def .*_url' .
grep -rn '=>' .
grep -rn '://' .
grep -rn '^import' .
grep -d recurse API_KEY .
grep DATABASE_URL .
grep -rn '^<<<<<<<' .
grep -rnE '\S +$' .
grep -rnP '[^\x00-\x7F]' .
grep -rnF '...' .
grep -rn 'os\.' .
grep -rn 'a || b' .
grep -rnE 'console\.(log|me)' .
grep -rnw post .
grep -rnE 'postgres(ql)?://' .
grep -rnE '(export )?API_KEY=' .
grep -rn stripe */
grep -rn --exclude-dir='.*' API_KEY
grep -rhoE '[A-Z_]+_KEY' .
grep -rhoE 'API_KEY=.*' .
grep -rn PORT .
grep -rn -B1 PORT .
grep -rn settings .
grep -rn OLD_TOKEN .
grep -rn LOG_LEVEL .
grep -rn $'postg\res' .
"""


@pytest.mark.parametrize("ignored", ["", ".env\nsecrets.yaml\n"])
def test_a_search_is_denied_just_if_grep_would_print_a_secret(root, ignored):
    (root / ".gitignore").write_text(ignored)
    commands = SEARCHES.strip().splitlines()
    leaks = [command for command in commands if SECRET in output(root, command)]
    assert [command for command in commands if judged(root, command) != "pass"] == leaks
    assert 10 < len(leaks) < len(commands) - 10


@pytest.mark.parametrize(
    ("command", "unignored", "ignored"),
    [
        ("rg API_KEY", False, False),
        ("rg stripe", True, False),
        ("ls | rg stripe", False, False),
        ("rg -t py stripe", False, False),
        ("rg -u stripe", True, True),
        ("rg --hidden API_KEY", True, False),
        ("rg -uu API_KEY .", True, True),
        ("rg -uu -g '!.env' API_KEY", False, False),
        ("rg -uu -g '!{.env,dist}' API_KEY", False, False),
        ("rg -uu -g '!**/deep/**' stripe", False, False),
        ("rg -uu -L --color never '(?i)api_key'", True, True),
        ("rg -g '*' API_KEY", True, True),
    ],
)
def test_ripgrep_passes_over_hidden_and_ignored_files(root, command, unignored, ignored):
    for patterns, leaks in (("", unignored), (".env\nsecrets.yaml\n", ignored)):
        (root / ".gitignore").write_text(patterns)
        assert judged(root, command) == ("deny credentials" if leaks else "pass")


@pytest.mark.parametrize(
    ("agent", "tool", "given", "expected"),
    [
        ("claude-code", "Grep", {"pattern": "API_KEY", "output_mode": "content"}, "deny credentials"),
        ("claude-code", "Grep", {"pattern": "API_KEY", "output_mode": "content", "glob": "*.py"}, "pass"),
        ("claude-code", "Grep", {"pattern": "API_KEY"}, "pass"),
        ("gemini", "grep_search", {"pattern": "api_key"}, "deny credentials"),
        ("gemini", "grep_search", {"pattern": "api_key", "dir_path": "src"}, "pass"),
    ],
)
def test_an_agents_own_search(root, agent, tool, given, expected):
    assert verdict(agent, event(agent, root, tool, given)) == expected
    (root / ".gitignore").write_text(".env\n")
    assert verdict(agent, event(agent, root, tool, given)) == "pass"


ADDITIONS = """
git add -A
git add .
git add --all && git commit -qm done
git add api
git add *
git add src
git add -u
git add -n .
git add -f .
cd src && git add .
cd src && git add -A
git -C api add .
git add . ':!.env' ':!api'
git add -A -- ':(exclude)src'
cd src && git add :/
cd src && git add :/api
git add */
git stage .
git add api ':!api/deep/secrets.yaml'
echo dist >> .gitignore && git add -A
printf '.env\\napi\\n' >> .git/info/exclude && git add -A
printf '.env\\nsecrets.yaml\\n' >> .gitignore && git add -A
"""


@pytest.mark.parametrize("ignored", ["", ".env\n", "secrets.yaml\n", ".env\napi/\n"])
@pytest.mark.parametrize("command", ADDITIONS.strip().splitlines())
def test_an_addition_is_denied_just_if_git_would_take_a_secret(root, command, ignored):
    (root / ".gitignore").write_text(ignored)
    answer = judged(root, command)
    output(root, command)
    assert answer == ("deny credentials" if output(root, f"git grep --cached {SECRET}") else "pass")


@pytest.mark.parametrize("ignored", ["", ".env\napi\n"])
def test_the_first_commit_of_a_new_repository(root, ignored):
    shutil.rmtree(root / ".git")
    (root / "src/test.pem").unlink()
    (root / ".gitignore").write_text(ignored)
    assert judged(root, "git init && git add -A && git commit -m one") == (
        "pass" if ignored else "deny credentials"
    )


def test_an_addition_is_judged_however_many_files_are_ignored(root):
    (root / ".gitignore").write_text(".env\n*.dat\n")
    for number in range(1200):
        (root / f"{number}.dat").touch()
    assert judged(root, "git add -A") == "deny credentials"


def test_an_ignored_inner_repository_is_searched_only_by_grep(root):
    git(root / "api", "init")
    (root / ".gitignore").write_text("api\n")
    assert [judged(root, f"{program} stripe") for program in ("grep -r", "rg")] == [
        "deny credentials",
        "pass",
    ]


def test_a_link_named_like_credentials_is_followed(root, tmp_path):
    (root / ".env").rename(tmp_path / "shared")
    (root / ".env").symlink_to(tmp_path / "shared")
    assert [judged(root, f"grep -R {word} .") for word in ("API_KEY", "TODO")] == ["deny credentials", "pass"]


def test_a_folder_that_vanishes_blocks_nothing(root, monkeypatch):
    def scandir(path, real=os.scandir):
        return real(f"{path}/gone" if str(path).endswith("deep") else path)

    monkeypatch.setattr(os, "scandir", scandir)
    assert judged(root, "grep -r TODO .") == "pass"


def test_past_the_time_limit_a_search_is_asked_about(root, monkeypatch):
    monkeypatch.setattr(evaluation, "_MOST_SECONDS", -1)
    said = [verdict("claude-code", shell("claude-code", root, line)) for line in ("grep -r TODO .", "ls")]
    assert said == ["ask unreadable", "pass"]


def test_the_denial_names_the_file_and_the_way_on_but_no_secret(root):
    for command, advice in (("grep -r API_KEY .", "--exclude=.env"), ("git add -A", ".gitignore")):
        reason = heard("codex", reply("codex", shell("codex", root, command)))[1]
        assert ('".env"' in reason, advice in reason, SECRET in reason) == (True, True, False)


def test_the_policy_says_what_holds_credentials(root):
    (root / "settings.ini").write_text("license=1")
    set_policy(root, "credentials: [settings.ini]\nnotCredentials: [.env]")
    assert [judged(root, f"grep -r {word} .") for word in ("license", "API_KEY")] == [
        "deny credentials",
        "pass",
    ]


def test_a_stash_may_not_take_the_policy_away(root):
    assert judged(root, "git stash -u") == "pass"
    git(root, "rm", "--cached", ".ros/guard.yaml")
    assert [judged(root, f"git stash {how}") for how in ("-u", "push --all", "", "-u -- src")] == [
        *["deny own-rules"] * 2,
        *["pass"] * 2,
    ]
