import re

from tests.support.records import REPOSITORY


def text_of(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```$", text_of(page), re.DOTALL | re.MULTILINE)
    return [(language, body) for language, body in found if language in languages]
