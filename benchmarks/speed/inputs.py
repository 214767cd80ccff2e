"""The input files: each sample in each form that some program reads, made when first needed."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import iparse_cli
from benchmarks.speed.samples import Sample, text_sample, tree_sample
from iparse_cli.storage.output import open_output

IPARSE = str(Path(sys.executable).with_name("iparse"))

_SENTENCES_A_RECORD = 5
_DRAWN = {"lines": text_sample, "brackets": tree_sample}


def _iparse(*arguments: str) -> Callable[[Path, Path], object]:
    return lambda source, target: subprocess.run([IPARSE, *arguments, source, "-o", target], check=True)


def _tokenise(source: Path, target: Path) -> None:
    with open_output(target) as stream:
        stream.writelines(" ".join(sentence.words) + "\n" for sentence in iparse_cli.read(source, format="lines"))


def _as_records(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8") as lines, open_output(target) as stream:
        while text := " ".join(map(str.strip, islice(lines, _SENTENCES_A_RECORD))):
            print(json.dumps({"text": text}), file=stream)


def _blank_heads(source: Path, target: Path) -> None:
    with source.open(encoding="utf-8") as lines, open_output(target) as stream:
        for line in lines:
            columns = line.split("\t")
            stream.write("\t".join([*columns[:6], "_", "_", *columns[8:]]) if line[0].isdigit() else line)


_DERIVED: dict[str, tuple[str, Callable[[Path, Path], object]]] = {
    "tokens": ("lines", _tokenise),
    "records": ("lines", _as_records),
    "ids": ("lines", _iparse("tag", "--format", "ids", "--input", "lines")),
    "parsed": ("lines", _iparse("parse", "--model", "en-transition", "--format", "conllu", "--input", "lines")),
    "tagged": ("parsed", _blank_heads),
    "conllu": ("brackets", _iparse("convert", "--to", "conllu")),
    "pred_brackets": ("conllu", _iparse("convert", "--to", "ptb")),
    "pred_conllu": ("conllu", _iparse("parse", "--model", "en-transition", "--input", "conllu")),
}
FORMS = [*_DRAWN, *_DERIVED]


class Inputs:
    """A folder of inputs, which later runs reuse."""

    def __init__(self, shared: Path, folder: Path) -> None:
        self._shared = shared
        self._folder = folder
        # Tags are of use only to the model that wrote them, which may have been retrained since.
        shutil.rmtree(folder / "ids", ignore_errors=True)

    def path(self, form: str, sample: Sample) -> Path:
        target = self._folder / form / sample.name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            if form in _DERIVED:
                source, derive = _DERIVED[form]
                derive(self.path(source, sample), target)
            else:
                lines, words = _DRAWN[form](self._shared, sample)
                target.with_suffix(".count").write_text(str(words))
                with open_output(target) as stream:
                    stream.writelines(f"{line}\n" for line in lines)
        return target

    def words(self, form: str, sample: Sample) -> int:
        if form in _DERIVED:
            return self.words(_DERIVED[form][0], sample)
        return int(self.path(form, sample).with_suffix(".count").read_text())
