"""Files that people write by hand, in YAML or JSON: workflows, configuration and policies."""
