"""Splits a command's arguments as most programs do."""

from collections.abc import Sequence


class Options:
    """`valued` lists the options that take a value. With `leading`, the first operand ends the options."""

    def __init__(self, arguments: Sequence[str], valued: str = "", leading: bool = False) -> None:
        self.given: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        # Those of the operands that follow `--`.
        self.after_dashes: list[str] = []
        takes_value, rest = valued.split(), iter(arguments)
        for word in rest:
            if word == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif word == "-" or not word.startswith("-"):
                self.operands += [word, *rest] if leading else [word]
            elif word.startswith("--") or word in takes_value:
                name, equals, value = word.partition("=")
                self.given.append(
                    (name, value if equals else next(rest, "") if name in takes_value else None)
                )
            else:
                for at, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in takes_value:
                        self.given.append((f"-{letter}", word[at:] or next(rest, "")))
                        break
                    self.given.append((f"-{letter}", None))

    def has(self, names: str) -> bool:
        """A long option may be cut short."""
        wanted = names.split()
        return any(
            given in wanted or (len(given) > 4 and any(name.startswith(given) for name in wanted))
            for given, _ in self.given
        )

    def values(self, names: str) -> list[str]:
        return [value for given, value in self.given if given in names.split() and value is not None]
