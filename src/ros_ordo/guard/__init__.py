"""Rules that must hold, run in a coding agent's hooks.

A hook runs before every tool call, so nothing on its way imports click, YAML, pydantic or the ledger.
"""
