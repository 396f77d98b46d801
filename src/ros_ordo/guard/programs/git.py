"""git, where a message or a pattern is only text."""

import os
import re

from ros_ordo.git.folders import current_branch, has_branch
from ros_ordo.guard.acts import Act
from ros_ordo.guard.patches import note_diff
from ros_ordo.guard.programs.invocation import Invocation
from ros_ordo.guard.shell.marks import SECRET, UNKNOWN, is_known
from ros_ordo.guard.shell.options import Options
from ros_ordo.roots import repository_of

_LOOKING = """
status diff log show blame annotate grep rev-parse rev-list ls-files ls-tree cat-file describe shortlog
merge-base check-ignore check-attr for-each-ref show-ref name-rev diff-tree range-diff whatchanged
count-objects version help
"""
_LISTING = (
    r"(branch|tag|remote|reflog)|(stash|worktree) (list|show).*|(remote get-url|config get|reflog show) .*"
)
# The output that is the uncommitted work.
_DIFF = f"diff {UNKNOWN}"
_VALUED = {
    "push": "-o --push-option --repo --receive-pack",
    "commit": "-m -F -C -c --message --file --author --date",
    "checkout": "-b -B --orphan",
    "switch": "-c -C",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "stash": "-m --message",
    "grep": "-e -f -A -B -C",
    "log": "-S -G -L -n --grep --author --since --until",
    "rebase": "-x --exec --onto",
    "config": "-f --file",
}


def git(call: Invocation) -> str:
    act = call.act
    top = call.options("-C -c --git-dir --work-tree --namespace", leading=True)
    for folder in top.values("-C"):
        act.folder = act.place(folder)
    command, *arguments = top.operands or ["version"]
    options = Options(arguments, _VALUED.get(command, ""))
    line = " ".join([command, *options.operands])
    is_listing = re.fullmatch(_LISTING, line) or (
        command in ("config", "branch", "tag") and options.has("--get --list -l")
    )
    if command in _LOOKING.split() or is_listing or options.has("--help"):
        return _look(call, command, options)
    act.has_effect("exec")
    if not is_known(command):
        act.alarm("unreadable", "only running it would tell which git command it is")
    elif command == "push":
        _push(call, options)
    elif _discards(act, command, options) or (
        command == "apply" and options.has("-R") and call.stdin == _DIFF
    ):
        act.alarm("discard", f"git {command} would throw away work that no commit holds")
        ledger = os.path.join(act.folder, ".ros", "ordo")
        whole = [ledger] * (command == "clean" and not options.operands and os.path.isdir(ledger))
        act.write(*whole, *(each for each in options.operands if ".ros" in each))
    elif command in ("checkout", "switch") and (names := [*options.values("-b -B -c -C"), *options.operands]):
        call.shell.branches[os.path.normpath(act.folder)] = UNKNOWN if names[0] == "-" else names[0]
    elif command in ("apply", "am") and not options.has("--check --stat --cached"):
        note_diff(act, [*options.operands, *call.shell.input_files], call.stdin)
    elif _loses_history(line, options):
        act.alarm("irreversible", f"git {command} can lose commits")
    elif command == "commit":
        act.serves_handoff = True
        act.read(*options.values("-F --file"))
    elif command in ("add", "stage"):
        _add(call, options)
    elif command == "stash" and options.has("-u -a --include-untracked --all") and not options.after_dashes:
        _note_stashing(act, options)
    elif command in ("rm", "mv") and not options.has("--cached -n --dry-run"):
        (act.remove if options.has("-r") else act.write)(*options.operands)
    elif line == "credential fill" or re.fullmatch(r"credential-\w+ get", line):
        return SECRET
    elif line.startswith(("submodule foreach ", "bisect run ")):
        return call.script(" ".join(Options(arguments[1:], leading=True).operands))
    elif command in ("send-email", "subtree", "svn") and re.match(
        r"send-email|subtree push|svn dcommit", line
    ):
        act.has_effect("external", f"git {command}")
    for script in options.values("-x --exec") if command == "rebase" else ():
        call.script(script)
    return UNKNOWN


def _look(call: Invocation, command: str, options: Options) -> str:
    call.act.serves_handoff = command in ("status", "rev-parse", "log", "branch", "diff")
    call.act.write(*options.values("--output"))
    shows_content = command in ("diff", "show", "blame", "cat-file", "grep") or options.has("-p --patch")
    if shows_content and not options.has("--stat --name-only --name-status --quiet -l"):
        paths = options.operands[command == "grep" and not options.has("-e") :]
        call.act.read(*(path.rpartition(":")[2] for path in paths if not path.startswith((":!", ":^", ":("))))
    if command == "ls-files" or options.has("--name-only"):
        return f"./{UNKNOWN}"
    if command == "diff" and all(
        each == "HEAD" or os.path.exists(call.act.place(each)) for each in options.operands
    ):
        return _DIFF
    if options.has("--show-toplevel"):
        return call.shell.root
    names_branch = options.has("--show-current") or (
        options.has("--abbrev-ref") and options.operands == ["HEAD"]
    )
    return _branch(call) if names_branch else UNKNOWN


def _add(call: Invocation, options: Options) -> None:
    act, earlier = call.act, call.shell.acts
    act.serves_handoff = True
    act.read(*(each for each in options.operands if not each.startswith(":")))
    is_in_repository = repository_of(os.path.normpath(act.folder)) is not None
    is_new = any(each.words[:2] == ("git", "init") for each in earlier)
    if (is_in_repository or is_new) and not options.has("-u --update -n --dry-run -p --patch"):
        from ros_ordo.guard.staging import Staging

        whole = [":/" if is_in_repository else "."] * options.has("-A --all")
        ignores_more = any(
            path.endswith((".gitignore", "exclude")) for each in earlier for path in each.writes
        )
        mentioned = re.split(r"""(?:\\n|[\s'"])+""", call.shell.line) if ignores_more else []
        but = [word for word in mentioned if word.strip("./*")]
        act.sweeps.append(Staging(act.folder, options.operands or whole, options.has("-f --force"), but))


def _note_stashing(act: Act, options: Options) -> None:
    from ros_ordo.git.probing import untracked

    top = repository_of(os.path.normpath(act.folder))
    if top and untracked(top, [".ros/guard.yaml"], options.has("-a --all")):
        act.alarm(
            "own-rules", "it would put away the guard's policy, which is not committed. Stash without -u"
        )


def _discards(act: Act, command: str, options: Options) -> bool:
    operands, is_forced = options.operands, options.has("-f --force")
    if command == "checkout":
        # One word is a branch, unless a file has that name or no branch could.
        word = operands[0] if operands and not options.has("-b -B --orphan") else ""
        is_like_file = word and (os.path.lexists(act.place(word)) or re.search(r"\.([a-z]{2,5}|c|h)$", word))
        is_path = re.search(r"^\.|\*|/$|^:", word) or (is_like_file and not has_branch(act.folder, word))
        names_paths = options.after_dashes or len(operands) > 1 or is_path or options.has("-p --patch")
        return is_forced or (bool(names_paths) and not options.has("--ours --theirs --merge -m"))
    if command == "restore":
        touches_files = options.has("-W --worktree") or not options.has("-S --staged")
        return touches_files and not options.has("--ours --theirs")
    return {
        "reset": options.has("--hard"),
        "clean": not options.has("-n --dry-run"),
        "switch": any(name in ("-f", "--force", "--discard-changes") for name, _ in options.given),
        "stash": operands[:1] in (["drop"], ["clear"]),
        "worktree": operands[:1] == ["remove"] and is_forced,
        "submodule": operands[:1] == ["deinit"] and is_forced,
        "rm": is_forced and not options.has("--cached -n"),
        "checkout-index": is_forced,
        "read-tree": options.has("--reset") and options.has("-u"),
    }.get(command, False)


def _loses_history(line: str, options: Options) -> bool:
    command = line.partition(" ")[0]
    return (
        command in ("filter-branch", "filter-repo", "prune")
        or line.startswith(("reflog expire", "reflog delete"))
        or (
            command == "branch"
            and (options.has("-D") or (options.has("-d --delete") and options.has("-f --force")))
        )
        or (command == "update-ref" and options.has("-d"))
        or (command == "gc" and bool({"now", "all"} & set(options.values("--prune"))))
    )


def _push(call: Invocation, options: Options) -> None:
    act = call.act
    if options.has("-n --dry-run"):
        return
    act.has_effect("external", "git push")
    refspecs = options.operands[1:]
    if options.has("-f --force --mirror") or any(each.startswith("+") for each in options.operands):
        act.alarm("forced-push", "it would overwrite the remote's history, whatever is there")
    if options.has("--force-with-lease") and options.has("--all --branches"):
        act.alarm("forced-push", "it would overwrite every branch")
    for refspec in refspecs or ["HEAD"]:
        if options.has("--force-with-lease -d --delete") or refspec.startswith(":"):
            target = refspec.rpartition(":")[2].removeprefix("refs/heads/")
            act.rewrites.append(_branch(call) if target in ("HEAD", "@") else target)


def _branch(call: Invocation) -> str:
    folder = call.act.folder
    switched_to = call.shell.branches.get(os.path.normpath(folder))
    return switched_to or (is_known(folder) and current_branch(folder)) or UNKNOWN
