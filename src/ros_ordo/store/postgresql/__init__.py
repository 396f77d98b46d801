"""Many ledgers in one PostgreSQL database. Only this package imports psycopg."""
