"""Coverage-guided fuzzing of one reader and of what consumes its sentences. Needs ``pip install atheris``.

    python tests/fuzz.py brackets|conllu|tags|parameters FOLDER -max_total_time=600

FOLDER keeps the corpus, and the first input that fails at each line of code. Other options are libFuzzer's.
"""

import io
import logging
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["iparse_cli"]):
    import iparse_cli.conversion.sentences  # noqa: F401  (`convert` would import it too late to be instrumented)
    from iparse_cli import DataError, convert, evaluate
    from iparse_cli.api.evaluation import evaluate_as_evalb
    from iparse_cli.formats.reading import READERS
    from iparse_cli.formats.sources import open_sources, text_source
    from iparse_cli.formats.tag_files import Header, find_header, read_tags, write_tags
    from iparse_cli.formats.writing import FORMATTERS
    from iparse_cli.scoring.report import Report

CASES = Path(__file__).parent / "cases"
HEADER = Header("model", "0123456789ab")
PARAMETERS = "# c\nDEBUG 0\nMAX_ERROR 1\nCUTOFF_LEN 4\nLABELED 1\nDELETE_LABEL ''\nQUOTE_LABEL POS\nEQ_WORD a b\n"
SEEDS = {
    "brackets": [path.read_bytes()[:600] for path in CASES.glob("*.mrg")],
    "conllu": [path.read_bytes() for path in CASES.glob("*.conllu")],
    "tags": [f"{HEADER}\nThe/3 a/b/5 New-U+0020-York/50 -LRB-/1 #/2\n\n# note\n1 2 255\n".encode()],
    "parameters": [PARAMETERS.encode(), b"DELETE_LABEL_FOR_LENGTH -NONE-\r\nEQ_LABEL ADVP PRT\r\n"],
}


def skip(error):
    assert error.line and error.source and error.cause, error


def rewritten(sentences, output_format):
    text = "".join(map(FORMATTERS[output_format], sentences))
    return [s for s in READERS[output_format.removesuffix("-indented")](text_source(text), fail) if s.words]


def fail(error):
    raise AssertionError(f"our own output is refused: {error}")


def check_treebank(path, kind, other_kind):
    sentences = [sentence for sentence in READERS[kind](next(open_sources([path])), skip) if sentence.words]
    for output_format in ["ptb", "ptb-indented"] if kind == "ptb" else [kind]:
        assert [(s.tree, s.table) for s in rewritten(sentences, output_format)] == [
            (s.tree, s.table) for s in sentences
        ]
    for sentence in sentences:
        assert FORMATTERS["text"](sentence).count("\n") == 1
    converted = [sentence for sentence in convert(sentences, other_kind, on_error=skip) if sentence.words]
    assert [len(s.words) for s in rewritten(converted, other_kind)] == [len(s.words) for s in converted]
    assert all(FORMATTERS["json"](sentence).count("\n") == 1 for sentence in sentences)
    assert str(Report([evaluate(sentences, sentences, details=True)], 1))


def check_tags(path):
    def read(source, on_error):
        return [(sentence.words, sentence.tags or []) for sentence in read_tags(source, HEADER, 256, on_error)]

    find_header(source := next(open_sources([path])))
    write_tags(read_tags(source, HEADER, 256, skip), stream := io.StringIO(), HEADER, with_words=True)
    assert read(text_source(stream.getvalue()), fail) == read(next(open_sources([path])), skip)


def check_parameters(path):
    assert list(evaluate_as_evalb(*(CASES / f"quote-vs-possessive.{side}.mrg" for side in ("gold", "pred")), path))


CHECKS = {
    "brackets": lambda path: check_treebank(path, "ptb", "conllu"),
    "conllu": lambda path: check_treebank(path, "conllu", "ptb"),
    "tags": check_tags,
    "parameters": check_parameters,
}


def main(reader, folder, *options):
    corpus, scratch = Path(folder, "corpus"), Path(folder, "input")
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[reader]):
        (corpus / f"seed-{number}").write_bytes(seed)

    def try_input(data):
        scratch.write_bytes(data)
        try:
            with suppress(DataError):
                CHECKS[reader](scratch)
        except Exception as error:  # libFuzzer would stop at the first finding.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if not (finding := Path(folder, f"finding-{Path(frame.filename).stem}-{frame.lineno}")).exists():
                finding.write_bytes(data)
                traceback.print_exc()

    logging.disable()
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={folder}/", "-timeout=5", *options], try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
