"""Reads a database's URL. No message here repeats it, since a part of the password may be anywhere."""

import os
import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ros_ordo.errors import UsageError
from ros_ordo.quoting import inert

# A peer that has vanished is noticed within about twenty seconds, where the system would take hours.
_DEFAULTS = {
    "keepalives_idle": 10,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
    "fallback_application_name": "ros-ordo",
}
_CONNECT_SECONDS = 5


def parameters_of(url: str) -> dict[str, Any]:
    # libpq would take the rest of such a password for the host or the port, and name that in its errors.
    is_misread = re.search(r"[@/?].*@", url.partition("://")[2], re.DOTALL)
    try:
        given = None if is_misread or "\0" in url else conninfo_to_dict(url)
    except psycopg.Error, UnicodeError:
        given = None
    if given is None or not re.fullmatch("[0-9,]*", str(given.get("port", ""))):
        raise UsageError(
            "the store's URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE. "
            "Check each OPTION's name. Inside a part, "
            "write @ as %40, / as %2F, ? as %3F, & as %26, % as %25 and a space as %20."
        )
    timeout = os.environ.get("PGCONNECT_TIMEOUT") or _CONNECT_SECONDS
    return {**_DEFAULTS, "connect_timeout": timeout, **given, "client_encoding": "UTF8"}


def described(parameters: dict[str, Any]) -> str:
    database, host, port = (
        parameters.get(name) or os.environ.get(variable)
        for name, variable in (("dbname", "PGDATABASE"), ("host", "PGHOST"), ("port", "PGPORT"))
    )
    if service := parameters.get("service"):
        return inert(f"service {service}")
    words = f"database {database}" if database else "the default database"
    return inert(words + (f" at {host}" if host else "") + (f":{port}" if host and port else ""))
