"""Pure views of records."""
