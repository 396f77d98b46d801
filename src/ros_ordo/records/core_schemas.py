"""Generated from `shapes.py` by `make generate`. Do not edit."""

from typing import Any

from ros_ordo.records.timestamps import normalize_timestamp

TIMESTAMP_MEMBERS: dict[str, tuple[str, ...]] = {
    "resolution": ("startedAt", "completedAt"),
    "assessment": ("assessedAt", "recordedAt"),
    "search": ("observedAt",),
    "effect": ("attemptedAt", "observedAt", "reconciledAt"),
    "amendment": ("amendedAt", "attemptedAt"),
}

CORE_SCHEMAS: dict[str, Any] = {
    "resolution": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ordo.resolution-observation"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [2]},
                "required": True,
            },
            "resolutionId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "correlationId": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "causedBy": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "mode": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "contractId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "contractVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                "required": True,
            },
            "requestId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stateFingerprint": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "stateViewSchema": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "typed-dict",
                    "config": {"strict": True},
                    "fields": {
                        "id": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
                        "version": {
                            "type": "typed-dict-field",
                            "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                            "required": True,
                        },
                    },
                },
                "required": True,
            },
            "coverage": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True},
                        "fields": {
                            "scope": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str"},
                                "required": True,
                            },
                            "status": {
                                "type": "typed-dict-field",
                                "schema": {"type": "literal", "expected": ["complete", "partial", "unknown"]},
                                "required": True,
                            },
                            "provenanceEvidenceIds": {
                                "type": "typed-dict-field",
                                "schema": {"type": "list", "items_schema": {"type": "str"}, "min_length": 1},
                                "required": True,
                            },
                        },
                    },
                },
                "required": True,
            },
            "provider": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {
                            "type": "typed-dict",
                            "config": {"strict": True},
                            "fields": {
                                "id": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "str"},
                                    "required": True,
                                },
                                "model": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {"type": "nullable", "schema": {"type": "str"}},
                                        "default": None,
                                    },
                                    "required": False,
                                },
                                "modelVersion": {
                                    "type": "typed-dict-field",
                                    "schema": {
                                        "type": "default",
                                        "schema": {"type": "nullable", "schema": {"type": "str"}},
                                        "default": None,
                                    },
                                    "required": False,
                                },
                                "adapterVersion": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "str"},
                                    "required": True,
                                },
                            },
                        },
                    },
                    "default": None,
                },
                "required": False,
            },
            "startedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "completedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "outcome": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "selectedChoice": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "confidence": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {
                            "type": "typed-dict",
                            "config": {"strict": True},
                            "fields": {
                                "magnitude": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "float", "ge": 0, "le": 1},
                                    "required": True,
                                },
                                "provenance": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "str"},
                                    "required": True,
                                },
                            },
                        },
                    },
                    "default": None,
                },
                "required": False,
            },
            "evidenceUsed": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "escalation": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "any"}},
                "required": True,
            },
            "transition": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "policy": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {
                            "type": "typed-dict",
                            "config": {"strict": True},
                            "fields": {
                                "id": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "str"},
                                    "required": True,
                                },
                                "version": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                                    "required": True,
                                },
                                "experimental": {
                                    "type": "typed-dict-field",
                                    "schema": {"type": "bool"},
                                    "required": True,
                                },
                            },
                        },
                    },
                    "default": None,
                },
                "required": False,
            },
            "usage": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "typed-dict",
                    "config": {"strict": True},
                    "fields": {
                        "inputTokens": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "default",
                                "schema": {
                                    "type": "nullable",
                                    "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                                },
                                "default": None,
                            },
                            "required": False,
                        },
                        "outputTokens": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "default",
                                "schema": {
                                    "type": "nullable",
                                    "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                                },
                                "default": None,
                            },
                            "required": False,
                        },
                        "cachedInputTokens": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "default",
                                "schema": {
                                    "type": "nullable",
                                    "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                                },
                                "default": None,
                            },
                            "required": False,
                        },
                        "providerReportedCost": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "default",
                                "schema": {"type": "nullable", "schema": {"type": "str"}},
                                "default": None,
                            },
                            "required": False,
                        },
                    },
                },
                "required": True,
            },
            "transportRetries": {
                "type": "typed-dict-field",
                "schema": {"type": "int", "ge": -2147483648, "le": 2147483647},
                "required": True,
            },
            "experimentReference": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
        },
    },
    "assessment": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.resolution-assessment"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "assessmentId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "resolutionId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "semantic": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "literal",
                    "expected": ["confirmed", "incorrect", "unresolved", "not-assessable"],
                },
                "required": True,
            },
            "operational": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "literal",
                    "expected": [
                        "succeeded",
                        "neutral",
                        "refused-or-dead-end",
                        "harmful-or-failed",
                        "outcome-unknown",
                        "not-assessable",
                    ],
                },
                "required": True,
            },
            "assessor": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "assessedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "recordedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "evidenceReferences": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}, "min_length": 1},
                "required": True,
            },
            "method": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "limitations": {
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
    "search": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.search-observation"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "observationId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "target": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "scope": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "method": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "query": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "stateReference": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "coverage": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["complete", "partial", "unknown"]},
                "required": True,
            },
            "coverageEvidenceIds": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}, "min_length": 1},
                "required": True,
            },
            "exclusions": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "list", "items_schema": {"type": "str"}},
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "errors": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "list", "items_schema": {"type": "str"}},
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "outcome": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["found", "searched-not-found"]},
                "required": True,
            },
            "observedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
        },
    },
    "effect": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.effect-observation"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "observationId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "resolutionId": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "effectId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "outcome": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["succeeded", "failed", "unknown"]},
                "required": True,
            },
            "attemptedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "observedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "reconciliationRequested": {
                "type": "typed-dict-field",
                "schema": {"type": "bool"},
                "required": True,
            },
            "reconciliationResult": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "reconciledAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {
                            "type": "function-after",
                            "function": {"type": "no-info", "function": normalize_timestamp},
                            "schema": {"type": "str"},
                        },
                    },
                    "default": None,
                },
                "required": False,
            },
            "retryBlocked": {"type": "typed-dict-field", "schema": {"type": "bool"}, "required": True},
            "compensationBlocked": {"type": "typed-dict-field", "schema": {"type": "bool"}, "required": True},
        },
    },
    "amendment": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.ledger-amendment"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "amendmentId": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "action": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["retract", "redact", "merge", "reformat"]},
                "required": True,
            },
            "kind": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "literal",
                    "expected": ["resolution", "assessment", "search", "effect", "handoff", "amendment"],
                },
                "required": True,
            },
            "recordId": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "fileName": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {"type": "str", "pattern": "^[0-9a-f]{64}\\.json$"},
                    },
                    "default": None,
                },
                "required": False,
            },
            "reason": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
            "amendedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "function-after",
                    "function": {"type": "no-info", "function": normalize_timestamp},
                    "schema": {"type": "str"},
                },
                "required": True,
            },
            "formerDigests": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "list", "items_schema": {"type": "str"}},
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "keptDigests": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "list", "items_schema": {"type": "str"}},
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "otherSide": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "subjectDigest": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "nullable", "schema": {"type": "str"}},
                    "default": None,
                },
                "required": False,
            },
            "attemptedAt": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {
                        "type": "nullable",
                        "schema": {
                            "type": "function-after",
                            "function": {"type": "no-info", "function": normalize_timestamp},
                            "schema": {"type": "str"},
                        },
                    },
                    "default": None,
                },
                "required": False,
            },
            "replaces": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "default",
                    "schema": {"type": "list", "items_schema": {"type": "str"}},
                    "default_factory": list,
                    "default_factory_takes_data": False,
                },
                "required": False,
            },
            "reconciliations": {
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
    "handoff": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.handoff-authority"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "authority": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "typed-dict",
                    "config": {"strict": True},
                    "fields": {
                        "repositoryRevision": {
                            "type": "typed-dict-field",
                            "schema": {"type": "str"},
                            "required": True,
                        },
                        "source": {"type": "typed-dict-field", "schema": {"type": "str"}, "required": True},
                        "stateFingerprint": {
                            "type": "typed-dict-field",
                            "schema": {"type": "nullable", "schema": {"type": "str"}},
                            "required": True,
                        },
                    },
                },
                "required": True,
            },
            "resolutionId": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
            "authoritativeArtifacts": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "historicalDecisionReferences": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "facts": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "assumptions": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "unknowns": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "obligations": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "completedVerification": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "legalNextActions": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "supersededResolutionIds": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
        },
    },
    "recording": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.handoff-recording"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "name": {
                "type": "typed-dict-field",
                "schema": {"type": "nullable", "schema": {"type": "str"}},
                "required": True,
            },
            "replaces": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "overrules": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "handoff": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "typed-dict",
                    "config": {"strict": True},
                    "fields": {
                        "schema": {
                            "type": "typed-dict-field",
                            "schema": {"type": "literal", "expected": ["ros.handoff-authority"]},
                            "required": True,
                        },
                        "schemaVersion": {
                            "type": "typed-dict-field",
                            "schema": {"type": "literal", "expected": [1]},
                            "required": True,
                        },
                        "authority": {
                            "type": "typed-dict-field",
                            "schema": {
                                "type": "typed-dict",
                                "config": {"strict": True},
                                "fields": {
                                    "repositoryRevision": {
                                        "type": "typed-dict-field",
                                        "schema": {"type": "str"},
                                        "required": True,
                                    },
                                    "source": {
                                        "type": "typed-dict-field",
                                        "schema": {"type": "str"},
                                        "required": True,
                                    },
                                    "stateFingerprint": {
                                        "type": "typed-dict-field",
                                        "schema": {"type": "nullable", "schema": {"type": "str"}},
                                        "required": True,
                                    },
                                },
                            },
                            "required": True,
                        },
                        "resolutionId": {
                            "type": "typed-dict-field",
                            "schema": {"type": "nullable", "schema": {"type": "str"}},
                            "required": True,
                        },
                        "authoritativeArtifacts": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "historicalDecisionReferences": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "facts": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "assumptions": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "unknowns": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "obligations": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "completedVerification": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "legalNextActions": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                        "supersededResolutionIds": {
                            "type": "typed-dict-field",
                            "schema": {"type": "list", "items_schema": {"type": "str"}},
                            "required": True,
                        },
                    },
                },
                "required": True,
            },
            "files": {
                "type": "typed-dict-field",
                "schema": {"type": "dict", "keys_schema": {"type": "str"}, "values_schema": {"type": "str"}},
                "required": True,
            },
            "assessment": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "nullable",
                    "schema": {
                        "type": "typed-dict",
                        "config": {"strict": True},
                        "fields": {
                            "assessmentId": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str"},
                                "required": True,
                            },
                            "digest": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str"},
                                "required": True,
                            },
                        },
                    },
                },
                "required": True,
            },
            "effectIds": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "attempts": {
                "type": "typed-dict-field",
                "schema": {
                    "type": "list",
                    "items_schema": {
                        "type": "typed-dict",
                        "config": {"strict": True},
                        "fields": {
                            "effectId": {
                                "type": "typed-dict-field",
                                "schema": {"type": "str"},
                                "required": True,
                            },
                            "attemptedAt": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "function-after",
                                    "function": {"type": "no-info", "function": normalize_timestamp},
                                    "schema": {"type": "str"},
                                },
                                "required": True,
                            },
                            "state": {
                                "type": "typed-dict-field",
                                "schema": {
                                    "type": "literal",
                                    "expected": ["succeeded", "failed", "disputed", "reconciled", "unknown"],
                                },
                                "required": True,
                            },
                        },
                    },
                },
                "required": True,
            },
            "amendmentIds": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": False,
            },
        },
    },
    "seal": {
        "type": "typed-dict",
        "config": {"strict": True},
        "fields": {
            "schema": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": ["ros.ledger-seal"]},
                "required": True,
            },
            "schemaVersion": {
                "type": "typed-dict-field",
                "schema": {"type": "literal", "expected": [1]},
                "required": True,
            },
            "parents": {
                "type": "typed-dict-field",
                "schema": {"type": "list", "items_schema": {"type": "str"}},
                "required": True,
            },
            "files": {
                "type": "typed-dict-field",
                "schema": {"type": "dict", "keys_schema": {"type": "str"}, "values_schema": {"type": "str"}},
                "required": True,
            },
        },
    },
}
