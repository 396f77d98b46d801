"""The ledger as tools for an agent. This layer uses only the public API of the ledger and of capture."""
