"""Coverage-guided fuzzing of one reader and of what consumes its sentences. Needs ``pip install atheris``.

    python tests/fuzz.py READER FOLDER -max_total_time=600

READER is brackets, dialects, conllu, conllu-plus, text, jsonl, csv, tsv, word-rows, tags or parameters.
FOLDER keeps the corpus, and the first input that fails at each line of code. Other options are libFuzzer's.
"""

import io
import json
import logging
import sys
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["iparse_cli"]):
    # These three would be imported too late to be instrumented.
    import iparse_cli.conversion.sentences
    import iparse_cli.formats.json_lines
    import iparse_cli.formats.records
    from iparse_cli import DataError, convert, evaluate
    from iparse_cli.api.evaluation import evaluate_as_evalb
    from iparse_cli.api.files import to_string
    from iparse_cli.formats.reading import read_treebanks
    from iparse_cli.formats.sources import open_sources, text_source
    from iparse_cli.formats.tag_files import Header, find_header, read_tags, write_tags
    from iparse_cli.scoring.report import Report

CASES = Path(__file__).parent / "cases"
HEADER = Header("model", "0123456789ab")
PARAMETERS = "# c\nDEBUG 0\nMAX_ERROR 1\nCUTOFF_LEN 4\nLABELED 1\nDELETE_LABEL ''\nQUOTE_LABEL POS\nEQ_WORD a b\n"
SEEDS = {
    "brackets": [path.read_bytes()[:600] for path in CASES.glob("*.mrg")],
    "conllu": [path.read_bytes() for path in CASES.glob("*.conllu")],
    "dialects": [
        *(path.read_bytes() for path in CASES.glob("files/*") if path.suffix in (".psd", ".mrg")),
        b"A title\n<S ID=1>\n/* a\n*/\n# text = a b\n"
        b"( (NP##x## (N##lem=a|n=p## a) (CODE c) (C 0) b\\*) (ID x))\n(A a) (B b)\n",
    ],
    "conllu-plus": [(CASES / "files/conllu-plus.conllup").read_bytes(), b"# global.columns = X FORM\n\ta\n"],
    "text": [b"\xef\xbb\xbf# Ann's inter-\r\nnational. Go!\r\n\r\n> a\n> b\n```\nc\n\nd\n```\n1. One\n"],
    "jsonl": [(CASES / "files/records.jsonl").read_bytes(), b'{"ID": 1.5, "text": "a\\nb", "x": [{"y": null}]}'],
    "csv": [(CASES / "files/stimuli.csv").read_bytes(), b'sep=;\nTitle\nid;Text;\n1;"a\r\n""b""";\n;;\n'],
    "tsv": [b'id\ttext\n1\t"Go," he said\n2\t"a\nb"\n'],
    "word-rows": [(CASES / "files/word-per-row.tsv").read_bytes(), b'id\tword\n1\t"a\n1\t\n1\tb"\n'],
    "tags": [f"{HEADER}\nThe/3 a/b/5 New-U+0020-York/50 -LRB-/1 #/2\n\n# note\n1 2 255\n".encode()],
    "parameters": [PARAMETERS.encode(), b"DELETE_LABEL_FOR_LENGTH -NONE-\r\nEQ_LABEL ADVP PRT\r\n"],
}


def skip(error):
    assert error.line and error.source and error.cause, error


def rewritten(sentences, output_format):
    text = to_string(sentences, output_format, on_error=fail)
    return [
        s for s in iparse_cli.read(text=text, format=output_format.removesuffix("-indented"), on_error=fail) if s.words
    ]


def fail(error):
    raise AssertionError(f"our own output is refused: {error}")


def check_treebank(path, kind, other_kind):
    sentences = [sentence for sentence in read_treebanks([path], kind, on_error=skip) if sentence.words]
    for output_format in ["ptb", "ptb-indented"] if kind == "ptb" else [kind]:
        assert list(map(content, rewritten(sentences, output_format))) == list(map(content, sentences))
    for sentence in sentences:
        assert to_string([sentence], "text").count("\n") == 1
    converted = [sentence for sentence in convert(sentences, other_kind, on_error=skip) if sentence.words]
    assert [len(s.words) for s in rewritten(converted, other_kind)] == [len(s.words) for s in converted]
    assert len(to_string(sentences, "json").splitlines()) == len(sentences)
    assert str(Report([evaluate(sentences, sentences, details=True)], 1))


def content(sentence):
    return sentence.tree, sentence.columns, sentence.table and sentence.table.rows


def check_dialects(path):
    to_string(read_treebanks([path], "ptb", on_error=skip, bare_words=True), "tree", on_error=skip)
    check_treebank(path, "ptb", "conllu")


def check_documents(path, kind, **options):
    sentences = list(iparse_cli.read(path, format=kind, on_error=skip, **options))
    assert len(list(map(json.loads, to_string(sentences, "json").splitlines()))) == len(sentences)
    sentences = [sentence for sentence in sentences if 0 < len(sentence.words) <= 2000]
    again = rewritten(sentences, "conllu")
    assert [len(s.words) for s in again] == [len(s.words) for s in sentences]
    assert len({sentence.id for sentence in again}) == len(again)
    for sentence in sentences:
        if kind == "text":
            text = path.read_bytes().decode(errors="surrogateescape").removeprefix("\ufeff")
        elif rows := sentence.origin.document.rows:
            words = (
                " ".join(value.split())
                for row in rows
                for name, value in row.fields.items()
                if name.casefold() == "word"
            )
            text = " ".join(filter(None, words))
        else:
            text = " " * sentence.origin.start + sentence.origin.written
        for word, (start, end), (first, last) in zip(
            sentence.words, sentence.doc_offsets(), sentence.offsets, strict=True
        ):
            assert word == sentence.text[first:last]
            assert word == text[start:end] or {"\n", "\r"} & set(text[start:end])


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
    "dialects": check_dialects,
    "conllu-plus": lambda path: check_treebank(path, "conllu", "ptb"),
    **{kind: partial(check_documents, kind=kind) for kind in ("text", "jsonl", "csv", "tsv")},
    "word-rows": partial(check_documents, kind="tsv", word_field="word"),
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
