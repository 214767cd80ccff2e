"""How well and how fast a segmenter splits a treebank's raw paragraphs, by the official scorer and in CPU time.

Usage: python benchmarks/segmenting.py GOLD.conllu --text                        print the raw paragraphs
       python benchmarks/segmenting.py GOLD.conllu --model NAME [--udpipe]       a model's segmenter
       python benchmarks/segmenting.py GOLD.conllu --train TREEBANK [--udpipe]   one that is learnt now

--udpipe needs the package ufal.udpipe.
"""

import argparse
import io
import logging
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from udtools import udeval

import iparse_cli
from iparse_cli.data.words import Arcs
from iparse_cli.segmenting.files import load_segmenter
from iparse_cli.segmenting.segmenter import Segmenter
from iparse_cli.segmenting.training import learn_segmenter
from iparse_cli.segmenting.treebank_text import begins_paragraph, paragraphs, written_tokens
from iparse_cli.storage.model_folder import open_model


def raw_paragraphs(gold: str) -> list[str]:
    """As ``# newpar`` and ``# newdoc`` divide them. A treebank with neither is one paragraph."""
    sentences = ((written_tokens(sentence), begins_paragraph(sentence)) for sentence in iparse_cli.read(gold))
    return [paragraph.text.strip() for paragraph in paragraphs(sentences, sys.maxsize)]


def learnt_from(treebank: str) -> Segmenter:
    sentences = list(iparse_cli.read(treebank))
    started = process_time()
    files = learn_segmenter(sentences, logging.getLogger())
    print(f"training     {process_time() - started:.1f} s")
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return load_segmenter(Path(folder))


def official_scores(gold: str, texts: list[str], segmenter: Segmenter) -> dict:
    """The scorer wants trees, so each word hangs from the first."""
    sentences = (
        replace(sentence, arcs=Arcs([0, *[1] * (count - 1)], ["root", *["dep"] * (count - 1)]))
        for sentence in iparse_cli.read(text="\n\n".join(texts), format="text", segmenter=segmenter)
        if (count := len(sentence.words))
    )
    iparse_cli.write(sentences, predicted := io.StringIO(), "conllu")
    contents = Path(gold).read_text("utf-8"), predicted.getvalue()
    return udeval.evaluate(*(udeval.load_conllu(io.StringIO(content), "", {}) for content in contents))


def udpipe_splitter(gold: str) -> Callable[[str], object]:
    """UDPipe's tokeniser at its default size. One short pass trains it, since only its speed is measured."""
    from ufal import udpipe

    def read(reader: udpipe.InputFormat, text: str) -> list[udpipe.Sentence]:
        reader.setText(text)
        sentences = []
        while reader.nextSentence(sentence := udpipe.Sentence()):
            sentences.append(sentence)
        return sentences

    treebank = udpipe.Sentences()
    for sentence in read(udpipe.InputFormat.newConlluInputFormat(), Path(gold).read_text("utf-8"))[:300]:
        treebank.push_back(sentence)
    trained = udpipe.Trainer.train("morphodita_parsito", treebank, udpipe.Sentences(), "epochs=1", "none", "none")
    with TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(bytes(trained))
        model = udpipe.Model.load(str(Path(folder, "model")))
    tokeniser = model.newTokenizer(model.DEFAULT)
    return lambda text: (model, read(tokeniser, text))  # The tokeniser lives only as long as its model.


def seconds_to(split: Callable[[str], object], texts: list[str]) -> float:
    started = process_time()
    for text in texts:
        split(text)
    return process_time() - started


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options.add_argument("gold")
    job = options.add_mutually_exclusive_group(required=True)
    job.add_argument("--text", action="store_true")
    job.add_argument("--model")
    job.add_argument("--train")
    options.add_argument("--udpipe", action="store_true")
    given = options.parse_args()
    texts = raw_paragraphs(given.gold)
    if given.text:
        print("\n\n".join(texts))
        return
    segmenter = open_model(given.model).segmenter() if given.model else learnt_from(given.train)
    # Timed first, while the segmenter has met none of the words.
    seconds = {"iparse": seconds_to(lambda text: list(segmenter.sentences(text)), texts)}
    if given.udpipe:
        seconds["UDPipe"] = seconds_to(udpipe_splitter(given.gold), texts)
    scores = official_scores(given.gold, texts, segmenter)
    for name in ("Words", "Sentences"):
        print(f"{name.lower():12} {100 * scores[name].f1:.2f}")
    for name, taken in seconds.items():
        print(f"{name:12} {scores['Words'].gold_total / taken:,.0f} words/s")


if __name__ == "__main__":
    main()
