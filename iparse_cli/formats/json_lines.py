"""Sentences as JSON Lines."""

import json
from dataclasses import replace
from itertools import accumulate
from typing import Any

from iparse_cli.data.dependencies import dependency_heads
from iparse_cli.data.normalise import normalise
from iparse_cli.data.sentence import Sentence

# JSON allows these raw, but many programs that read lines would break a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def format_json(sentence: Sentence) -> str:
    """One line. Where there was no input text, offsets index the words joined by spaces."""
    if sentence.tree and len(sentence.tree.words) > len(sentence.words):  # Traces are no words.
        sentence = replace(sentence, tree=normalise(sentence.tree, keep_function_tags=True))
    text, offsets = sentence.text, sentence.offsets
    if text is None or offsets is None:
        text = " ".join(sentence.words)
        starts = accumulate((len(word) + 1 for word in sentence.words), initial=0)
        offsets = [(start, start + len(word)) for word, start in zip(sentence.words, starts, strict=False)]
    words: list[dict[str, Any]] = [
        {"word": word, "start": start, "end": end} for word, (start, end) in zip(sentence.words, offsets, strict=True)
    ]
    for name, values in _word_fields(sentence).items():
        for word, value in zip(words, values, strict=True):
            word[name] = value
    record: dict[str, Any] = {"text": text, "words": words}
    if sentence.tree or not sentence.words:
        record["phrases"] = _phrases(sentence)
    return json_line(record)


def json_line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    return line if line.isascii() else line.translate(_LINE_BREAKS)


def _word_fields(sentence: Sentence) -> dict[str, list]:
    fields: dict[str, list] = {}
    if sentence.tags:
        fields["tag"] = sentence.tags
    if sentence.tree:
        fields["pos"] = sentence.tree.pos
    if sentence.arcs:
        lemmas, upos, xpos, feats = sentence.columns.filled(len(sentence.words))
        fields |= {"pos": sentence.pos or xpos, "upos": upos}
        fields |= {"head": dependency_heads(sentence), "deprel": sentence.arcs.relations}
        if sentence.columns.lemmas:
            fields |= {"lemma": lemmas, "feats": feats}
    return fields


def _phrases(sentence: Sentence) -> list[dict[str, Any]]:
    if sentence.tree is None:
        return []
    phrases = [{"label": label, "start": start, "end": end} for label, start, end in sentence.tree.phrases]
    for phrase, confidence in zip(phrases, sentence.tree.confidences or [], strict=False):
        phrase["confidence"] = round(confidence, 3)
    return phrases
