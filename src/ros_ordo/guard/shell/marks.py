"""Characters for private use, which stand in a word or an output for what only running it would tell."""

import re

UNKNOWN = "\ue000"
SECRET = "\ue001"
# Every environment variable with its value.
ENVIRONMENT = "\ue002"
_SECRET_NAME = (
    r"(?:^|_)(?:\w*(?:SECRET|PASSWORD|PASSWD)S?|TOKEN|PASS|PASSPHRASE|CREDENTIALS?|APIKEY|PAT|DSN)(?:_|$)"
    r"|_KEY(?:_BASE)?$|_PWD$|ACCESS_KEY|(?:DATABASE|DB|REDIS|MONGO(?:DB)?|POSTGRES)_UR[IL]|^ROS_STORE$"
)
_HARMLESS_NAME = (
    r"_(?:FILE|PATH|DIR|NAME|COUNT|LIMIT|LENGTH|TTL|ARN)$|PUBLIC|(?:CACHE|SORT|PRIMARY)_KEY|^ROS_TOKEN"
)


def is_known(text: str) -> bool:
    return UNKNOWN not in text and not is_secret(text)


def is_secret(text: str) -> bool:
    return SECRET in text or ENVIRONMENT in text


def obscured(text: str) -> str:
    """What is left to say of a text after some program has changed it."""
    return ENVIRONMENT if ENVIRONMENT in text else SECRET if SECRET in text else UNKNOWN


def spelled(text: str) -> str:
    return text.replace(UNKNOWN, "...").replace(SECRET, "...").replace(ENVIRONMENT, "...")


def is_secret_name(name: str) -> bool:
    return name.isupper() and bool(re.search(_SECRET_NAME, name)) and not re.search(_HARMLESS_NAME, name)
