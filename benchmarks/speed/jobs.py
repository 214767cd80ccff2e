"""What is timed: iparse's jobs, and the cases that each goes through."""

import shlex
import sys
from dataclasses import dataclass
from string import Formatter
from typing import NamedTuple

from benchmarks.speed.inputs import FORMS, IPARSE
from benchmarks.speed.samples import Sample


@dataclass(frozen=True)
class Job:
    """Arguments for ``iparse``, in which ``{lines}`` and the other forms of inputs.py stand for files."""

    arguments: str
    bulk: int = 200_000
    """Enough words to keep it busy for some seconds."""
    api: str = ""
    """The same work in Python, with the same names for files and ``out`` for the output."""
    million_on: tuple[str, ...] = ("one",)
    """The cores on which a million words are worth their time."""

    def command(self, route: str) -> str | None:
        """A shell command with places for the files, or None if the job has no such route."""
        forms = forms_in(self.arguments)
        iparse = f"{shlex.quote(IPARSE)} {self.arguments}"
        if route == "file":
            return f"{iparse} -o {{out}}" if forms else iparse
        if route == "pipe":
            piped = f"{{{forms[-1]}}}"
            return f"cat {piped} | {iparse.replace(piped, '-')} | cat"
        if not self.api:
            return None
        names = [*forms, "out"]
        program = f"import sys; from iparse_cli import *; {', '.join(names)} = sys.argv[1:]; {self.api}"
        return " ".join([shlex.join([sys.executable, "-c", program]), *(f"{{{name}}}" for name in names)])


def forms_in(command: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(command) if name and name in FORMS]


_READ_OUT = "write(load().readout([*map(int, line.split())] for line in open(ids) if line[0] != '#'), out)"
_TAG = "open(out, 'w').writelines(str(sentence.tags) for sentence in load().tag(read(lines)))"
_DEPENDENCIES = "write(load('en-transition').parse(read({})), out, 'conllu')"
_K_BEST = "write(load().parse(read(lines), k_best=10), out, 'json')"
_ACCURATE = "write(load('en-accurate').parse(read(lines)), out, 'json')"
_SEARCH = "print(sum(1 for match in search('{}', read({}, format='{}'))))"
_COMPLEXITY = "print(len(list(measure(read(brackets, format='ptb'), rows='sentences'))))"
_TRANSITION = "parse --model en-transition --format conllu"
_BOTH = ("one", "all")

JOBS = {
    "help": Job("--help"),
    "parse": Job("parse {lines}", 50_000, "write(load().parse(read(lines)), out)", million_on=("all",)),
    "tag": Job("tag {lines}", 50_000, _TAG, million_on=()),
    "readout": Job("readout {ids}", 100_000, _READ_OUT, million_on=()),
    "k-best": Job("parse --k-best 10 {lines}", 10_000, _K_BEST, million_on=()),
    "parse-accurate": Job("parse --model en-accurate --format json {lines}", 50_000, _ACCURATE, million_on=()),
    "parse-conllu": Job(f"{_TRANSITION} {{lines}}", api=_DEPENDENCIES.format("lines"), million_on=_BOTH),
    "parse-records": Job(
        f"{_TRANSITION} --input jsonl {{records}}", api=_DEPENDENCIES.format("records, format='jsonl'")
    ),
    "parse-tagged": Job(
        f"{_TRANSITION} --input conllu {{tagged}}", api=_DEPENDENCIES.format("tagged, format='conllu'")
    ),
    "search-brackets": Job(
        "search 'NP < PP' {brackets}", api=_SEARCH.format("NP < PP", "brackets", "ptb"), million_on=_BOTH
    ),
    "search-conllu": Job(
        "search --count :passive {conllu}", api=_SEARCH.format(":passive", "conllu", "conllu"), million_on=_BOTH
    ),
    "complexity": Job("measure --rows sentences --input ptb {brackets}", 50_000, _COMPLEXITY, million_on=()),
    "show": Job("show {brackets}", 50_000, "write(read(brackets, format='ptb'), out, 'tree')", million_on=()),
    "measure": Job("measure {lines}", 2000, "print(len(list(measure(read(lines), load()))))", million_on=()),
    "eval-brackets": Job("eval {brackets} {pred_brackets}", api="print(evaluate(brackets, pred_brackets).as_dict())"),
    "eval-conllu": Job("eval {conllu} {pred_conllu}", api="print(evaluate(conllu, pred_conllu).as_dict())"),
    "to-conllu": Job(
        "convert --to conllu {brackets}", api="write(read(brackets, format='ptb'), out, 'conllu')", million_on=_BOTH
    ),
    "to-ptb": Job("convert --to ptb {conllu}", api="write(read(conllu, format='conllu'), out, 'ptb')"),
}


class Case(NamedTuple):
    size: str
    route: str = "file"
    cores: str = "one"

    @property
    def start_up(self) -> Case:
        """The run on one sentence that starts and ends as this one does."""
        return Case("sentence", "api" if self.route == "api" else "file")


FIRST = Case("sentence")
PEER_CASES = [Case("bulk"), Case("short"), Case("long")]
CASES = [
    Case("thousand"),
    Case("600"),
    *PEER_CASES,
    Case("bulk", route="pipe"),
    Case("bulk", route="api"),
    Case("bulk", cores="all"),
    Case("million"),
    Case("million", cores="all"),
]


def sample_for(size: str, bulk: int, scale: float) -> Sample:
    bulk = max(2, round(bulk * scale))
    return {
        "sentence": Sample(10, shortest=10, longest=10),
        "thousand": Sample(1000),
        "600": Sample(600, joined=True),
        "bulk": Sample(bulk),
        "short": Sample(bulk // 2, longest=10),
        "long": Sample(bulk // 2, shortest=40),
        "million": Sample(max(1, round(1_000_000 * scale))),
    }[size]
