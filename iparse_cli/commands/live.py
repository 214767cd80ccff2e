"""``iparse parse --live``: the tree, redrawn as you type."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.text import Text

from iparse_cli.data.sentence import Sentence
from iparse_cli.errors import UsageError
from iparse_cli.render.terminal import terminal_drawing
from iparse_cli.segmenting.segmenter import Segmenter

if TYPE_CHECKING:
    from iparse_cli.neural.stream import Step, Stream

_END_OF_INPUT = "\x04"
_ERASED_BY = {"\x7f": r".\Z", "\b": r".\Z", "\x17": r"\S*\s*\Z", "\x15": r".*\Z"}
_MOST_CHARACTERS = 2000
_UNFINISHED_ESCAPE = re.compile(r"\x1b(O|\[[0-9;]*)?")


class Typing:
    """A line that is being typed, and the parser's view of its finished words."""

    def __init__(self, stream: Stream, segmenter: Segmenter) -> None:
        self.line = ""
        self._stream, self._segmenter = stream, segmenter
        self._steps: list[Step] = []

    def press(self, key: str) -> None:
        if key in _ERASED_BY:
            self.line = re.sub(_ERASED_BY[key], "", self.line, count=1)
        elif (key.isprintable() or key.isspace()) and len(self.line) < _MOST_CHARACTERS:
            self.line += " " if key.isspace() else key
        self._catch_up(self.line.rpartition(" ")[0])

    def so_far(self) -> Sentence:
        words, tags = [step.word for step in self._steps], [step.tag for step in self._steps]
        return Sentence(words, tags=tags, tree=self._steps[-1].tree if self._steps else None)

    def finish(self) -> Sentence:
        self._catch_up(self.line)
        self.line, self._steps = "", []
        return self._stream.end()

    def _catch_up(self, text: str) -> None:
        words = self._segmenter.words(text).words
        if words[: len(self._steps)] != [step.word for step in self._steps]:
            self._stream.reset()
            self._steps = []
        self._steps += map(self._stream.push, words[len(self._steps) :])


def check_terminal() -> None:
    if sys.platform == "win32" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("--live needs a Unix terminal; for pipes, use --stream")


def redraw_while_typing(stream: Stream, segmenter: Segmenter) -> None:
    console, typing = Console(highlight=False), Typing(stream, segmenter)
    console.print("Type a sentence. Enter finishes it, and Ctrl-D quits.", style="dim")

    def view() -> Text:
        drawing = terminal_drawing(sentence, console.width) if (sentence := typing.so_far()).words else ""
        prompt = f"> {typing.line}▏"
        room = max(console.height - len(prompt) // console.width - 2, 1)
        return Text("\n".join([*drawing.splitlines()[-room:], prompt]))

    with _keys_at_once(), Live(view(), console=console, auto_refresh=False, transient=True) as live:
        for key in _keys():
            if key not in "\r\n":
                typing.press(key)
            elif (sentence := typing.finish()).words:
                console.print(Text(terminal_drawing(sentence, console.width) + "\n"))
            live.update(view(), refresh=True)


def _keys() -> Iterator[str]:
    """Each key, but not the escape sequences of arrows and the like."""
    sequence = ""
    while (key := sys.stdin.read(1)) not in ("", _END_OF_INPUT):
        if sequence or key == "\x1b":
            sequence = sequence + key if _UNFINISHED_ESCAPE.fullmatch(sequence + key) else ""
        else:
            yield key


@contextmanager
def _keys_at_once() -> Iterator[None]:
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
