"""One simple command, as a handler sees it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ros_ordo.guard.shell.marks import UNKNOWN, is_known, obscured
from ros_ordo.guard.shell.options import Options

if TYPE_CHECKING:
    from ros_ordo.guard.acts import Act
    from ros_ordo.guard.shell.walking import Shell


class Invocation:
    def __init__(self, shell: Shell, act: Act, stdin: str) -> None:
        self.shell, self.act, self.stdin = shell, act, stdin
        self.name = act.words[0].rpartition("/")[2].lower().removesuffix(".exe")
        self.arguments = list(act.words[1:])

    def options(self, valued: str = "", leading: bool = False) -> Options:
        return Options(self.arguments, valued, leading)

    def run(self, words: Sequence[str], folder: str = "") -> str:
        """Another program, in a process of its own. This one then counts for nothing itself."""
        self.act.serves_handoff = True
        with self.shell.apart():
            self.shell.variables["PWD"] = self.act.place(folder) if folder else self.act.folder
            return self.shell.run(words, self.stdin)

    def script(self, text: str, arguments: Sequence[str] = (), stdin: str = UNKNOWN) -> str:
        with self.shell.apart():
            self.shell.set_arguments(arguments)
            return self.evaluate(text, stdin)

    def evaluate(self, text: str, stdin: str = UNKNOWN) -> str:
        """In this very shell. Where a mark stands for a program's name, `dispatch` finds that unreadable."""
        self.act.serves_handoff = True
        return self.shell.script(text, stdin) if text.strip() else ""

    def passed_on(self) -> str:
        """The output of a program that prints some change of its input, or of a process substitution."""
        piped = (word for word in self.arguments if word.startswith("/dev/fd/") and not is_known(word))
        return obscured("".join([self.stdin, *piped]))


Handler = Callable[[Invocation], str]


def for_each(names: str, handler: Handler) -> dict[str, Handler]:
    return dict.fromkeys(names.split(), handler)
