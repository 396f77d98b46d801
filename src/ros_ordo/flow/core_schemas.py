"""Generated from `shapes.py` by `make generate`. Do not edit."""

from typing import Any

CORE_SCHEMAS: dict[str, Any] = {
    "flow": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "default", "schema": {"type": "literal", "expected": [1]}, "default": 1},
                "required": False,
            },
            "workers": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "dict",
                    "keys_schema": {
                        "type": "str",
                        "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                    },
                    "values_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                        "fields": {
                            "run": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                                "required": True,
                            },
                            "resume": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "str",
                                            "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$",
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "timeout": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {"type": "float", "gt": 0, "le": 1000000},
                                    "default": 3600.0,
                                },
                                "required": False,
                            },
                            "failedOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "list",
                                        "items_schema": {"type": "int", "ge": 1, "le": 255},
                                    },
                                    "default_factory": list,
                                    "default_factory_takes_data": False,
                                },
                                "required": False,
                            },
                        },
                    },
                },
                "required": True,
            },
            "worker": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {
                            "type": "str",
                            "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                        },
                    },
                    "default": None,
                },
                "required": False,
            },
            "stages": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "dict",
                        "keys_schema": {
                            "type": "str",
                            "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                        },
                        "values_schema": {
                            "type": "str",
                            "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                        },
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "attempts": {
                "type": "typed-dict-field",
                "schema": {"type": "default", "schema": {"type": "int", "ge": 1, "le": 100}, "default": 3},
                "required": False,
            },
        },
    }
}
