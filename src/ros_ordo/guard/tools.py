"""The effect of each tool that the agents have, and the acts of one call."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from ros_ordo.guard.acts import Act

_SHELLS = "Bash Monitor shell local_shell exec_command shell_command run_shell_command"
_SHOWING = (
    "Read NotebookRead Grep read_file read_many_files grep_search search_file_content grep_files view_image"
)
_LOOKING = """
Glob LS LSP WebFetch WebSearch TodoRead TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput
BashOutput AskUserQuestion EnterPlanMode ExitPlanMode ToolSearch ListMcpResourcesTool ReadMcpResourceTool
update_plan list_dir web_search request_user_input glob list_directory web_fetch google_web_search
write_todos ask_user
"""
_WRITING = "Write Edit MultiEdit NotebookEdit write_file replace"
_SPAWNING = "Agent Task spawn_agent delegate_to_agent invoke_agent"
_PATHS = "file_path filePath absolute_path notebook_path path paths dir_path source destination"
_FILTERS = ("glob", "include", "include_pattern")
# By the end of an MCP tool's name, since each user names the server.
_OURS_READING = "_(get_brief|check_handoff|current_view|find_decisions|find_searches|list_open_effects)$"
_OURS_WRITING = "_(write_handoff|record_(decision|assessment|search)|(begin|settle)_effect)$"
_EXTERNAL = (
    "_((merge|create)_(pull|merge)_request|push_files|create_(or_update_file|release|issue)|git_push"
    "|github_+delete_file|add_issue_comment)$"
)


def acts_of(
    tool: str, given: Mapping[str, Any], folder: str, root: str, declared: Mapping[str, str]
) -> list[Act]:
    """`declared` is the policy's effect for each pattern of tool names."""
    act = Act((), folder)
    paths = list(_texts(given, _PATHS.split()))
    if tool in _SHELLS.split():
        from ros_ordo.guard.shell.walking import acts_of_line

        for inner in _texts(given, ("dir_path", "directory", "workdir")):
            folder = act.place(inner)
        return acts_of_line(line_of(given), folder, root)
    if tool == "apply_patch":
        from ros_ordo.guard.patches import note_patch

        note_patch(act, "\n".join(_texts(given, ("command", "input", "patch"))))
    elif tool in _WRITING.split():
        if not paths:
            raise ValueError(f"the call of {tool} names no file")
        act.write(*paths)
        act.serves_handoff = True
    elif tool in _SHOWING.split():
        filters = (each for each in _texts(given, _FILTERS) if not each.startswith("!"))
        act.read(*paths, *(part for each in filters for part in re.split("[{,}]", each)))
        act.serves_handoff = bool(paths)
        if given.get("output_mode") == "content" or tool in ("grep_search", "search_file_content"):
            _note_search(act, given, paths)
    elif tool in _LOOKING.split() or re.search(_OURS_READING, tool):
        act.serves_handoff = tool == "ToolSearch"
    elif re.search(_OURS_WRITING, tool):
        act.effect, act.serves_handoff = "write", True
    else:
        (act.write if re.search("(?i)write|edit|create|move|delete|update", tool) else act.read)(*paths)
        act.effect, act.spawns = (
            "external" if re.search(_EXTERNAL, tool) else "exec",
            tool in _SPAWNING.split(),
        )
        if tool == "PowerShell":
            act.alarm("unreadable", "the guard reads only POSIX shell")
    act.effect = next((declared[each] for each in declared if fnmatchcase(tool, each)), act.effect)
    act.label = tool
    return [act]


def _note_search(act: Act, given: Mapping[str, Any], paths: Sequence[str]) -> None:
    """The agents' own searches go through hidden files, but not through ignored ones."""
    from ros_ordo.guard.searches import Search

    globs, patterns = list(_texts(given, _FILTERS)), list(_texts(given, ["pattern"]))
    ignores_case = given.get("-i", "output_mode" not in given and not given.get("case_sensitive"))
    if patterns and not given.get("type"):
        act.sweeps.append(
            Search(
                [act.place(each) for each in paths or ["."]],
                patterns,
                ["-P", *["-i"] * bool(ignores_case)],
                globs=globs,
                excluding="!",
                takes_ignored=bool(given.get("no_ignore")),
                shows_context=any(map(given.get, ("-A", "-B", "-C", "context"))),
            )
        )


def is_shell(tool: str) -> bool:
    return tool in _SHELLS.split()


def line_of(given: Mapping[str, Any]) -> str:
    command = given.get("command", given.get("cmd"))
    if isinstance(command, list):
        import shlex

        return shlex.join(command)
    if not isinstance(command, str):
        raise ValueError("the call of the shell has no command")
    return command


def _texts(given: Mapping[str, Any], names: Sequence[str]) -> Iterator[str]:
    for value in map(given.get, names):
        yield from (
            each for each in (value if isinstance(value, list) else [value]) if each and isinstance(each, str)
        )
