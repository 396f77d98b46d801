"""Characters for private use, which stand in a word or an output for what only running it would tell."""

UNKNOWN = "\ue000"
SECRET = "\ue001"
# Every environment variable with its value.
ENVIRONMENT = "\ue002"


def is_known(text: str) -> bool:
    return UNKNOWN not in text and not is_secret(text)


def is_secret(text: str) -> bool:
    return SECRET in text or ENVIRONMENT in text


def obscured(text: str) -> str:
    """What is left to say of a text after some program has changed it."""
    return ENVIRONMENT if ENVIRONMENT in text else SECRET if SECRET in text else UNKNOWN


def spelled(text: str) -> str:
    return text.replace(UNKNOWN, "...").replace(SECRET, "...").replace(ENVIRONMENT, "...")
