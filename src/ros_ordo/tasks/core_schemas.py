"""Generated from `shapes.py` by `make generate`. Do not edit."""

from typing import Any

CORE_SCHEMAS: dict[str, Any] = {
    "workflow": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "name": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "version": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "int", "ge": 0, "le": 2147483647},
                    "default": 1,
                },
                "required": False,
            },
            "description": {
                "type": "typed-dict-field",
                "schema": {"type": "default", "schema": {"type": "str"}, "default": ""},
                "required": False,
            },
            "stages": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                        "fields": {
                            "id": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "str",
                                    "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                },
                                "required": True,
                            },
                            "role": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "literal",
                                    "expected": [
                                        "analysis",
                                        "decision",
                                        "plan",
                                        "build-spec",
                                        "review",
                                        "verification",
                                    ],
                                },
                                "required": True,
                            },
                            "request": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str"},
                                "required": True,
                            },
                            "needs": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {
                                                "type": "str",
                                                "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                            },
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "output": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "dict",
                                            "keys_schema": {"type": "str"},
                                            "values_schema": {"type": "any"},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "entry": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "typed-dict",
                                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                                        "fields": {
                                            "files": {
                                                "type": "typed-dict-field",
                                                "schema": {
                                                    "type": "default",
                                                    "schema": {
                                                        "type": "list",
                                                        "items_schema": {"type": "str"},
                                                    },
                                                    "default_factory": list,
                                                    "default_factory_takes_data": False,
                                                },
                                                "required": False,
                                            },
                                            "noBlockingQuestion": {
                                                "type": "typed-dict-field",
                                                "schema": {
                                                    "type": "default",
                                                    "schema": {"type": "bool"},
                                                    "default": False,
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
                            "gate": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "typed-dict",
                                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                                        "fields": {
                                            "checks": {
                                                "type": "typed-dict-field",
                                                "schema": {
                                                    "type": "default",
                                                    "schema": {
                                                        "type": "list",
                                                        "items_schema": {
                                                            "type": "typed-dict",
                                                            "config": {
                                                                "strict": True,
                                                                "extra_fields_behavior": "forbid",
                                                            },
                                                            "fields": {
                                                                "name": {
                                                                    "type": "typed-dict-field",
                                                                    "schema": {
                                                                        "type": "str",
                                                                        "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                                                    },
                                                                    "required": True,
                                                                },
                                                                "run": {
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
                                                                "expect": {
                                                                    "type": "typed-dict-field",
                                                                    "schema": {
                                                                        "type": "default",
                                                                        "schema": {
                                                                            "type": "literal",
                                                                            "expected": [
                                                                                "success",
                                                                                "failure",
                                                                            ],
                                                                        },
                                                                        "default": "success",
                                                                    },
                                                                    "required": False,
                                                                },
                                                                "timeout": {
                                                                    "type": "typed-dict-field",
                                                                    "schema": {
                                                                        "type": "default",
                                                                        "schema": {
                                                                            "type": "nullable",
                                                                            "schema": {
                                                                                "type": "float",
                                                                                "gt": 0,
                                                                                "le": 1000000,
                                                                            },
                                                                        },
                                                                        "default": None,
                                                                    },
                                                                    "required": False,
                                                                },
                                                                "pendingOn": {
                                                                    "type": "typed-dict-field",
                                                                    "schema": {
                                                                        "type": "default",
                                                                        "schema": {
                                                                            "type": "nullable",
                                                                            "schema": {
                                                                                "type": "list",
                                                                                "items_schema": {
                                                                                    "type": "int",
                                                                                    "ge": 1,
                                                                                    "le": 255,
                                                                                },
                                                                            },
                                                                        },
                                                                        "default": None,
                                                                    },
                                                                    "required": False,
                                                                },
                                                                "failedOn": {
                                                                    "type": "typed-dict-field",
                                                                    "schema": {
                                                                        "type": "default",
                                                                        "schema": {
                                                                            "type": "nullable",
                                                                            "schema": {
                                                                                "type": "list",
                                                                                "items_schema": {
                                                                                    "type": "int",
                                                                                    "ge": 1,
                                                                                    "le": 255,
                                                                                },
                                                                            },
                                                                        },
                                                                        "default": None,
                                                                    },
                                                                    "required": False,
                                                                },
                                                            },
                                                        },
                                                    },
                                                    "default_factory": list,
                                                    "default_factory_takes_data": False,
                                                },
                                                "required": False,
                                            },
                                            "approval": {
                                                "type": "typed-dict-field",
                                                "schema": {
                                                    "type": "default",
                                                    "schema": {"type": "bool"},
                                                    "default": False,
                                                },
                                                "required": False,
                                            },
                                            "noBlockingQuestion": {
                                                "type": "typed-dict-field",
                                                "schema": {
                                                    "type": "default",
                                                    "schema": {"type": "bool"},
                                                    "default": True,
                                                },
                                                "required": False,
                                            },
                                            "survivesCodeChanges": {
                                                "type": "typed-dict-field",
                                                "schema": {
                                                    "type": "default",
                                                    "schema": {"type": "bool"},
                                                    "default": False,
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
                            "skippable": {
                                "type": "typed-dict-field",
                                "schema": {"type": "default", "schema": {"type": "bool"}, "default": False},
                                "required": False,
                            },
                            "external": {
                                "type": "typed-dict-field",
                                "schema": {"type": "default", "schema": {"type": "bool"}, "default": False},
                                "required": False,
                            },
                            "lock": {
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
                            "writes": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {"type": "list", "items_schema": {"type": "str"}},
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                        },
                    },
                    "min_length": 1,
                    "max_length": 200,
                },
                "required": True,
            },
        },
    },
    "tasks": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "default", "schema": {"type": "literal", "expected": [1]}, "default": 1},
                "required": False,
            },
            "checks": {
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
                            "type": "typed-dict",
                            "config": {"strict": True, "extra_fields_behavior": "forbid"},
                            "fields": {
                                "run": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "str", "pattern": "^[^\\x00]*[^\\x00\\s][^\\x00]*$"},
                                    "required": True,
                                },
                                "timeout": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {
                                            "type": "nullable",
                                            "schema": {"type": "float", "gt": 0, "le": 1000000},
                                        },
                                        "default": None,
                                    },
                                    "required": False,
                                },
                                "pendingOn": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {
                                            "type": "nullable",
                                            "schema": {
                                                "type": "list",
                                                "items_schema": {"type": "int", "ge": 1, "le": 255},
                                            },
                                        },
                                        "default": None,
                                    },
                                    "required": False,
                                },
                                "failedOn": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {
                                            "type": "nullable",
                                            "schema": {
                                                "type": "list",
                                                "items_schema": {"type": "int", "ge": 1, "le": 255},
                                            },
                                        },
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
            "documents": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "list", "items_schema": {"type": "str"}},
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
        },
    },
    "started": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "goal": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "workflow": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "typed-dict",
                    "config": {"strict": True, "extra_fields_behavior": "forbid"},
                    "fields": {
                        "schemaVersion": {
                            "type": "typed-dict-field",
                            "schema": {"type": "literal", "expected": [1]},
                            "required": True,
                        },
                        "name": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "str",
                                "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                            },
                            "required": True,
                        },
                        "version": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "default",
                                "schema": {"type": "int", "ge": 0, "le": 2147483647},
                                "default": 1,
                            },
                            "required": False,
                        },
                        "description": {
                            "type": "typed-dict-field",
                            "schema": {"type": "default", "schema": {"type": "str"}, "default": ""},
                            "required": False,
                        },
                        "stages": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "list",
                                "items_schema": {
                                    "type": "typed-dict",
                                    "config": {"strict": True, "extra_fields_behavior": "forbid"},
                                    "fields": {
                                        "id": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "str",
                                                "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                            },
                                            "required": True,
                                        },
                                        "role": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "literal",
                                                "expected": [
                                                    "analysis",
                                                    "decision",
                                                    "plan",
                                                    "build-spec",
                                                    "review",
                                                    "verification",
                                                ],
                                            },
                                            "required": True,
                                        },
                                        "request": {
                                            "type": "typed-dict-field",
                                            "schema": {"type": "str"},
                                            "required": True,
                                        },
                                        "needs": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {
                                                    "type": "nullable",
                                                    "schema": {
                                                        "type": "list",
                                                        "items_schema": {
                                                            "type": "str",
                                                            "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                                        },
                                                    },
                                                },
                                                "default": None,
                                            },
                                            "required": False,
                                        },
                                        "output": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {
                                                    "type": "nullable",
                                                    "schema": {
                                                        "type": "dict",
                                                        "keys_schema": {"type": "str"},
                                                        "values_schema": {"type": "any"},
                                                    },
                                                },
                                                "default": None,
                                            },
                                            "required": False,
                                        },
                                        "entry": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {
                                                    "type": "typed-dict",
                                                    "config": {
                                                        "strict": True,
                                                        "extra_fields_behavior": "forbid",
                                                    },
                                                    "fields": {
                                                        "files": {
                                                            "type": "typed-dict-field",
                                                            "schema": {
                                                                "type": "default",
                                                                "schema": {
                                                                    "type": "list",
                                                                    "items_schema": {"type": "str"},
                                                                },
                                                                "default_factory": list,
                                                                "default_factory_takes_data": False,
                                                            },
                                                            "required": False,
                                                        },
                                                        "noBlockingQuestion": {
                                                            "type": "typed-dict-field",
                                                            "schema": {
                                                                "type": "default",
                                                                "schema": {"type": "bool"},
                                                                "default": False,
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
                                        "gate": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {
                                                    "type": "typed-dict",
                                                    "config": {
                                                        "strict": True,
                                                        "extra_fields_behavior": "forbid",
                                                    },
                                                    "fields": {
                                                        "checks": {
                                                            "type": "typed-dict-field",
                                                            "schema": {
                                                                "type": "default",
                                                                "schema": {
                                                                    "type": "list",
                                                                    "items_schema": {
                                                                        "type": "typed-dict",
                                                                        "config": {
                                                                            "strict": True,
                                                                            "extra_fields_behavior": "forbid",
                                                                        },
                                                                        "fields": {
                                                                            "name": {
                                                                                "type": "typed-dict-field",
                                                                                "schema": {
                                                                                    "type": "str",
                                                                                    "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                                                                },
                                                                                "required": True,
                                                                            },
                                                                            "run": {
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
                                                                            "expect": {
                                                                                "type": "typed-dict-field",
                                                                                "schema": {
                                                                                    "type": "default",
                                                                                    "schema": {
                                                                                        "type": "literal",
                                                                                        "expected": [
                                                                                            "success",
                                                                                            "failure",
                                                                                        ],
                                                                                    },
                                                                                    "default": "success",
                                                                                },
                                                                                "required": False,
                                                                            },
                                                                            "timeout": {
                                                                                "type": "typed-dict-field",
                                                                                "schema": {
                                                                                    "type": "default",
                                                                                    "schema": {
                                                                                        "type": "nullable",
                                                                                        "schema": {
                                                                                            "type": "float",
                                                                                            "gt": 0,
                                                                                            "le": 1000000,
                                                                                        },
                                                                                    },
                                                                                    "default": None,
                                                                                },
                                                                                "required": False,
                                                                            },
                                                                            "pendingOn": {
                                                                                "type": "typed-dict-field",
                                                                                "schema": {
                                                                                    "type": "default",
                                                                                    "schema": {
                                                                                        "type": "nullable",
                                                                                        "schema": {
                                                                                            "type": "list",
                                                                                            "items_schema": {
                                                                                                "type": "int",
                                                                                                "ge": 1,
                                                                                                "le": 255,
                                                                                            },
                                                                                        },
                                                                                    },
                                                                                    "default": None,
                                                                                },
                                                                                "required": False,
                                                                            },
                                                                            "failedOn": {
                                                                                "type": "typed-dict-field",
                                                                                "schema": {
                                                                                    "type": "default",
                                                                                    "schema": {
                                                                                        "type": "nullable",
                                                                                        "schema": {
                                                                                            "type": "list",
                                                                                            "items_schema": {
                                                                                                "type": "int",
                                                                                                "ge": 1,
                                                                                                "le": 255,
                                                                                            },
                                                                                        },
                                                                                    },
                                                                                    "default": None,
                                                                                },
                                                                                "required": False,
                                                                            },
                                                                        },
                                                                    },
                                                                },
                                                                "default_factory": list,
                                                                "default_factory_takes_data": False,
                                                            },
                                                            "required": False,
                                                        },
                                                        "approval": {
                                                            "type": "typed-dict-field",
                                                            "schema": {
                                                                "type": "default",
                                                                "schema": {"type": "bool"},
                                                                "default": False,
                                                            },
                                                            "required": False,
                                                        },
                                                        "noBlockingQuestion": {
                                                            "type": "typed-dict-field",
                                                            "schema": {
                                                                "type": "default",
                                                                "schema": {"type": "bool"},
                                                                "default": True,
                                                            },
                                                            "required": False,
                                                        },
                                                        "survivesCodeChanges": {
                                                            "type": "typed-dict-field",
                                                            "schema": {
                                                                "type": "default",
                                                                "schema": {"type": "bool"},
                                                                "default": False,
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
                                        "skippable": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {"type": "bool"},
                                                "default": False,
                                            },
                                            "required": False,
                                        },
                                        "external": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {"type": "bool"},
                                                "default": False,
                                            },
                                            "required": False,
                                        },
                                        "lock": {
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
                                        "writes": {
                                            "type": "typed-dict-field",
                                            "schema": {
                                                "type": "default",
                                                "schema": {
                                                    "type": "nullable",
                                                    "schema": {
                                                        "type": "list",
                                                        "items_schema": {"type": "str"},
                                                    },
                                                },
                                                "default": None,
                                            },
                                            "required": False,
                                        },
                                    },
                                },
                                "min_length": 1,
                                "max_length": 200,
                            },
                            "required": True,
                        },
                    },
                },
                "required": True,
            },
            "checks": {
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
                            "timeout": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {"type": "float", "gt": 0, "le": 1000000},
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "pendingOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {"type": "int", "ge": 1, "le": 255},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "failedOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {"type": "int", "ge": 1, "le": 255},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                        },
                    },
                },
                "required": True,
            },
        },
    },
    "pinned": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "checks": {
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
                            "timeout": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {"type": "float", "gt": 0, "le": 1000000},
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "pendingOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {"type": "int", "ge": 1, "le": 255},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "failedOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {"type": "int", "ge": 1, "le": 255},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                        },
                    },
                },
                "required": True,
            },
        },
    },
    "submitted": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "artifact": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "suffix": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^(\\.[A-Za-z0-9]{1,10})?$"},
                "required": True,
            },
            "code": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
        },
    },
    "skipped": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "reason": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
        },
    },
    "gated": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "startedAt": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "artifact": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "code": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "checks": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                        "fields": {
                            "name": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "str",
                                    "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                },
                                "required": True,
                            },
                            "run": {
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
                            "expect": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {"type": "literal", "expected": ["success", "failure"]},
                                    "default": "success",
                                },
                                "required": False,
                            },
                            "timeout": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {"type": "float", "gt": 0, "le": 1000000},
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "pendingOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {"type": "int", "ge": 1, "le": 255},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                            "failedOn": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "default",
                                    "schema": {
                                        "type": "nullable",
                                        "schema": {
                                            "type": "list",
                                            "items_schema": {"type": "int", "ge": 1, "le": 255},
                                        },
                                    },
                                    "default": None,
                                },
                                "required": False,
                            },
                        },
                    },
                },
                "required": True,
            },
            "reasons": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                        "fields": {
                            "kind": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "literal",
                                    "expected": [
                                        "failed",
                                        "timed-out",
                                        "pending",
                                        "missing",
                                        "output",
                                        "unstable",
                                        "upstream",
                                        "approval",
                                        "question",
                                    ],
                                },
                                "required": True,
                            },
                            "text": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
                            "check": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "nullable",
                                    "schema": {
                                        "type": "str",
                                        "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                    },
                                },
                                "required": True,
                            },
                        },
                    },
                },
                "required": True,
            },
        },
    },
    "approved": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "artifact": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "code": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "by": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
            "reason": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
        },
    },
    "rejected": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "artifact": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "code": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "by": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
            "reason": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
        },
    },
    "decided": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "text": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "why": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
            "supersedes": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
        },
    },
    "asked": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "text": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "nullable",
                    "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                },
                "required": True,
            },
            "blocking": {"type": "typed-dict-field", "schema": {"type": "bool"}, "required": True},
        },
    },
    "answered": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "question": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "text": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
        },
    },
    "finalized": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "code": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
        },
    },
    "promoted": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "name": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "supersedes": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
        },
    },
    "settled": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.task-event"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "task": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "sequence": {"type": "typed-dict-field", "schema": {"type": "int", "ge": 1}, "required": True},
            "after": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "at": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "type": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "abandons": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                },
                "required": True,
            },
        },
    },
    "provenance": {
        "type": "typed-dict",
        "config": {"strict": True, "extra_fields_behavior": "forbid"},
        "fields": {
            "name": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "task": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "stage": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "artifact": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.canonical-provenance"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "suffix": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^(\\.[A-Za-z0-9]{1,10})?$"},
                "required": True,
            },
            "role": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "literal",
                    "expected": ["analysis", "decision", "plan", "build-spec", "review", "verification"],
                },
                "required": True,
            },
            "goal": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "workflow": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$"},
                "required": True,
            },
            "verdict": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "finalized": {
                "type": "typed-dict-field",
                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                "required": True,
            },
            "code": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"}},
                "required": True,
            },
            "supersedes": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True, "extra_fields_behavior": "forbid"},
                        "fields": {
                            "name": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
                            "task": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "str",
                                    "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                },
                                "required": True,
                            },
                            "stage": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "str",
                                    "pattern": "^[A-Za-z0-9]([A-Za-z0-9._-]{0,62}[A-Za-z0-9])?$",
                                },
                                "required": True,
                            },
                            "artifact": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str", "pattern": "^blake3:[0-9a-f]{64}$"},
                                "required": True,
                            },
                        },
                    },
                },
                "required": True,
            },
        },
    },
}
