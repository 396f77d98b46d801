"""Derive the JSON Schemas and the commands' core schemas from the declared shapes: `make generate`."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from ros_ordo.flow import shapes as flow
from ros_ordo.guard import shapes as guard
from ros_ordo.projections.shapes import READ_BACK
from ros_ordo.projections.shapes import SHAPES as OUTPUTS
from ros_ordo.records.kinds import KINDS
from ros_ordo.records.shapes import SHAPES as RECORDS
from ros_ordo.records.timestamps import normalize_timestamp
from ros_ordo.tasks import shapes as tasks

REPOSITORY = Path(__file__).parent.parent
SCHEMA_FOLDERS = ("schemas", "src/ros_ordo/published/schemas")
CORE_MODULE = '''"""Generated from `shapes.py` by `make generate`. Do not edit."""

from typing import Any

from ros_ordo.records.timestamps import normalize_timestamp

TIMESTAMP_MEMBERS: dict[str, tuple[str, ...]] = {timestamps}

CORE_SCHEMAS: dict[str, Any] = {schemas}
'''
LAYER_MODULE = '''"""Generated from `shapes.py` by `make generate`. Do not edit."""

from typing import Any

CORE_SCHEMAS: dict[str, Any] = {schemas}
'''
LAYERS = {"tasks": tasks, "flow": flow, "guard": guard}
SETTINGS = {name: shape for layer in LAYERS.values() for name, shape in layer.SETTINGS.items()}


class RecordSchema(GenerateJsonSchema):
    """What a producer may send."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class SettingsSchema(RecordSchema):
    """What a person may write: no unknown key."""

    def typed_dict_schema(self, schema: Any) -> dict[str, Any]:
        return super().typed_dict_schema(schema) | {"additionalProperties": False}


class OutputSchema(SettingsSchema):
    """What a consumer receives: every member, and no other."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True


def json_schemas() -> dict[str, dict[str, Any]]:
    schemas = {
        name: TypeAdapter(shape).json_schema(schema_generator=generator)
        for shapes, generator in (
            (RECORDS, RecordSchema),
            (OUTPUTS, OutputSchema),
            (SETTINGS, SettingsSchema),
        )
        for name, shape in shapes.items()
    }
    for kind in KINDS:
        schema = schemas[kind.name]
        schema["properties"][kind.identity]["pattern"] = r"[^ \t\r\n]"
        for later, earlier in kind.not_before:
            schema["properties"][later]["description"] = f"Not before {earlier}."
        for pair in kind.set_together:
            both_set = {"required": list(pair), "properties": {name: {"type": "string"} for name in pair}}
            both_null = {"properties": {name: {"type": "null"} for name in pair}}
            schema.setdefault("allOf", []).append({"anyOf": [both_set, both_null]})
        for pair in kind.either:
            one_set = [{"required": [name], "properties": {name: {"type": "string"}}} for name in pair]
            schema.setdefault("allOf", []).append({"anyOf": one_set})
    return {name: {"$schema": RecordSchema.schema_dialect, **schema} for name, schema in schemas.items()}


def portable(node: Any, **config: Any) -> Any:
    """Make a core schema strict, and drop what ties it to this process or to pydantic's classes."""
    if not isinstance(node, dict):
        return node
    if node.get("type") == "typed-dict":
        fields = {name: portable(field, **config) for name, field in node["fields"].items()}
        return {"type": "typed-dict", "config": {"strict": True, **config}, "fields": fields}
    return {key: portable(value, **config) for key, value in node.items() if key not in ("metadata", "ref")}


def layer_module(layer: Any) -> str:
    schemas = {
        name: portable(TypeAdapter(shape).core_schema, extra_fields_behavior="forbid")
        for name, shape in (layer.SETTINGS | layer.STORED).items()
    }
    return formatted(LAYER_MODULE.format(schemas=schemas))


def core_module() -> str:
    schemas = {
        name: portable(TypeAdapter(shape).core_schema) for name, shape in (RECORDS | READ_BACK).items()
    }
    timestamps = {
        name: tuple(member for member, field in schema["fields"].items() if is_timestamp(field))
        for name, schema in schemas.items()
        if name in RECORDS
    }
    return formatted(CORE_MODULE.format(timestamps=timestamps, schemas=schemas))


def formatted(source: str) -> str:
    source = re.sub(r"<(?:function|class) '?(\w+)[^>]*>", r"\1", source)
    formatter = [sys.executable, "-m", "ruff", "format", "-"]
    return subprocess.check_output(formatter, input=source, text=True, cwd=REPOSITORY)


def is_timestamp(field: Any) -> bool:
    return normalize_timestamp.__name__ in repr(field)


def generated_files() -> dict[Path, str]:
    files = {REPOSITORY / "src/ros_ordo/records/core_schemas.py": core_module()}
    for name, layer in LAYERS.items():
        files[REPOSITORY / f"src/ros_ordo/{name}/core_schemas.py"] = layer_module(layer)
    for name, schema in json_schemas().items():
        for folder in SCHEMA_FOLDERS:
            files[REPOSITORY / folder / f"{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    return files


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_bytes(text.encode())
