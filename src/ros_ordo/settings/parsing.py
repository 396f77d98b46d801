"""Text to plain values, and a member's path back to its line."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import yaml

from ros_ordo.errors import InvalidInput, RosError
from ros_ordo.quoting import inert, quoted

Path = Sequence[str | int]

# Aliases can make a small file stand for any number of values.
_MOST_VALUES = 50_000


class _RepeatedMember(ValueError):
    pass


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Keys are text, as in JSON, and none may stand twice."""
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                problem = "a key must be text. Put quotes around a value that starts with { or ["
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            if key.value in seen:
                problem = f"the key {quoted(key.value)} stands twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


# JSON has no dates.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def parse(text: str, is_json: bool) -> Any:
    try:
        value = parse_json(text) if is_json else yaml.load(text, _Loader)
        _require_within_limits(value)
        return json.loads(json.dumps(value, ensure_ascii=False, allow_nan=False).encode())
    except yaml.MarkedYAMLError as error:
        mark, problem = error.problem_mark, ", ".join(filter(None, (error.context, error.problem)))
        raise _at(
            mark.line + 1 if mark else None, InvalidInput(f"not valid YAML: {inert(problem)}.")
        ) from None
    except json.JSONDecodeError as error:
        raise _at(error.lineno, InvalidInput(f"not valid JSON: {error.msg}.")) from None
    except _RepeatedMember as error:
        raise _at(_line_of_repeat(text), InvalidInput(f"{inert(str(error))}.")) from None
    except RecursionError:
        raise InvalidInput("it nests too deeply.") from None
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise InvalidInput(f"{inert(str(error).splitlines()[0])}.") from None
    except LookupError:
        raise InvalidInput("a value does not suit its tag, such as !!bool. Leave the tag out.") from None


def parse_json(text: str) -> Any:
    """Refuses what two parsers might read differently."""

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found:
                raise _RepeatedMember(f"the member {quoted(name)} stands twice")
            found[name] = value
        return found

    def no_constant(name: str) -> None:
        raise ValueError(f"{name} is not a JSON number")

    return json.loads(text, object_pairs_hook=members, parse_constant=no_constant)


def lines_of(text: str, is_json: bool, paths: Sequence[Path]) -> list[int]:
    """Of each path, the line of as much of it as the file has."""
    with suppress(yaml.YAMLError):
        # JSON is YAML too, but for its tabs.
        top = yaml.compose(text.replace("\t", " ") if is_json else text, _Loader)
        return [_line(top, path) for path in paths]
    return [1] * len(paths)


def _line_of_repeat(text: str) -> int | None:
    """Of a key that stands twice in JSON, whose own parser keeps no places."""
    try:
        yaml.load(text.replace("\t", " "), _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark and "twice" in str(error.problem):
            return error.problem_mark.line + 1
    return None


def _line(node: yaml.Node | None, path: Path) -> int:
    line = node.start_mark.line if node else 0
    for step in path:
        children: dict[Any, tuple[yaml.Node, yaml.Node]] = {}
        if isinstance(node, yaml.MappingNode):
            children = {key.value: (key, value) for key, value in node.value}
        elif isinstance(node, yaml.SequenceNode):
            children = {index: (item, item) for index, item in enumerate(node.value)}
        if step not in children:
            break
        start, node = children[step]
        line = start.start_mark.line
    return line + 1


def _require_within_limits(value: Any) -> None:
    values = [value]
    for each in values:
        values += each.values() if isinstance(each, dict) else each if isinstance(each, list | tuple) else ()
        if isinstance(each, int) and abs(each) >= 2**63:
            raise ValueError("it holds an integer of more than 64 bits")
        if len(values) > _MOST_VALUES:
            raise ValueError(f"it holds more than {_MOST_VALUES:,} values")


def _at(line: int | None, error: RosError) -> RosError:
    error.line = line
    return error
