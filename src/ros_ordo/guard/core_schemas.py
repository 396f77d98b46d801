"""Generated from `shapes.py` by `make generate`. Do not edit."""

from typing import Any

CORE_SCHEMAS: dict[str, Any] = {
    "guard": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "default", "schema": {"type": "literal", "expected": [1]}, "default": 1},
                "required": False,
            },
            "preset": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "literal", "expected": ["default", "strict", "minimal"]},
                    "default": "default",
                },
                "required": False,
            },
            "effects": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "dict",
                        "keys_schema": {"type": "literal", "expected": ["read", "write", "exec", "external"]},
                        "values_schema": {"type": "literal", "expected": ["pass", "ask", "deny"]},
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "rules": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "dict",
                        "keys_schema": {
                            "type": "literal",
                            "expected": [
                                "credentials",
                                "secrets",
                                "removal",
                                "discard",
                                "forced-push",
                                "destructive",
                                "ledger",
                                "own-rules",
                                "persons-word",
                                "irreversible",
                                "unreadable",
                            ],
                        },
                        "values_schema": {"type": "literal", "expected": ["pass", "ask", "deny"]},
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "tools": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "dict",
                        "keys_schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                        "values_schema": {
                            "type": "literal",
                            "expected": ["read", "write", "exec", "external"],
                        },
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "commands": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "dict",
                        "keys_schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                        "values_schema": {
                            "type": "literal",
                            "expected": ["read", "write", "exec", "external"],
                        },
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "credentials": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "list",
                        "items_schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                    },
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "notCredentials": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "list",
                        "items_schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                    },
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "branches": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "list",
                        "items_schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                    },
                    "default": ["main", "master", "trunk", "develop", "production", "release", "release/*"],
                },
                "required": False,
            },
            "roles": {
                "type": "typed-dict-field",
                "schema": {"type": "default", "schema": {"type": "bool"}, "default": False},
                "required": False,
            },
            "notes": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "list",
                        "items_schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                    },
                    "default": ["*.md", ".ros", "handoff*.json"],
                },
                "required": False,
            },
            "budgets": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "dict",
                        "keys_schema": {"type": "literal", "expected": ["read", "write", "exec", "external"]},
                        "values_schema": {
                            "type": "typed-dict",
                            "config": {"strict": True, "extra_fields_behavior": "forbid"},
                            "fields": {
                                "run": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {"type": "nullable", "schema": {"type": "int", "ge": 0}},
                                        "default": None,
                                    },
                                    "required": False,
                                },
                                "day": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {"type": "nullable", "schema": {"type": "int", "ge": 0}},
                                        "default": None,
                                    },
                                    "required": False,
                                },
                            },
                        },
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "context": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "typed-dict",
                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                        "fields": {
                            "warn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {"type": "float", "gt": 0, "le": 100},
                                    "default": 75.0,
                                },
                                "required": False,
                            },
                            "soft": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {"type": "float", "gt": 0, "le": 100},
                                    "default": 80.0,
                                },
                                "required": False,
                            },
                            "hard": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {"type": "float", "gt": 0, "le": 100},
                                    "default": 85.0,
                                },
                                "required": False,
                            },
                            "window": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {"type": "nullable", "schema": {"type": "int", "ge": 1000}},
                                    "default": None,
                                },
                                "required": False,
                            },
                        },
                    },
                    "default_factory": dict,
                    "default_factory_takes_data": False,
                    "validate_default": True,
                },
                "required": False,
            },
            "handoff": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                    },
                    "default": None,
                },
                "required": False,
            },
            "audit": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                    },
                    "default": None,
                },
                "required": False,
            },
        },
    }
}
