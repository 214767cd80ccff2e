"""Sentences as JSON Lines."""

import re
from dataclasses import replace
from itertools import repeat
from typing import Any

import msgspec

from iparse_cli.data.normalise import normalise, with_functions_in_labels
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.data.words import UNATTACHED
from iparse_cli.formats.brackets import format_brackets

# JSON allows these raw, but a terminal would obey them, and many programs that read lines would break a line at them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def as_json(sentence: Sentence) -> str:
    return format_json(sentence) + "\n"


def format_json(sentence: Sentence) -> str:
    """One line, with whichever analyses the sentence has."""
    if sentence.tree and len(sentence.tree.words) > len(sentence.words):  # Traces are no words.
        sentence = replace(sentence, tree=normalise(sentence.tree, keep_function_tags=True))
    record: dict[str, Any] = {}
    if sentence.origin:
        record |= {"document": sentence.origin.document.id, "meta": dict(sentence.origin.document.meta)}
    if (sent_id := sentence.id) is not None and sentence.text is None:
        record["sent_id"] = sent_id
    record["text"], offsets = sentence.text_and_offsets()
    fields = {"word": sentence.words, **_offset_fields("", offsets), **_offset_fields("doc_", sentence.doc_offsets())}
    fields |= _analysis_fields(sentence)
    record["words"] = list(map(dict, map(zip, repeat(list(fields)), zip(*fields.values(), strict=True))))
    if sentence.tree or not sentence.words:
        record["phrases"] = _phrases(sentence.tree) if sentence.tree else []
    if sentence.alternatives is not None:
        record["alternatives"] = [
            {"tree": format_brackets(with_functions_in_labels(tree)), "log_probability": round(float(score), 6)}
            for tree, score in sentence.alternatives
        ]
    return json_line(record)


def json_line(record: dict[str, Any]) -> str:
    line = msgspec.json.format(msgspec.json.encode(record), indent=0).decode()
    if line.isascii() and "\x7f" not in line:
        return line
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line)


def _offset_fields(prefix: str, offsets: list[tuple[int, int]] | None) -> dict[str, Any]:
    return dict(zip((f"{prefix}start", f"{prefix}end"), zip(*offsets, strict=True), strict=True)) if offsets else {}


def _analysis_fields(sentence: Sentence) -> dict[str, list]:
    fields: dict[str, list] = {}
    lemmas, upos, xpos, feats = sentence.columns.filled(len(sentence.words))
    if sentence.tags:
        fields["tag"] = sentence.tags
    if sentence.tree or sentence.arcs or sentence.columns.xpos:
        fields["pos"] = sentence.tree.pos if sentence.tree and not sentence.arcs else sentence.pos or xpos
    if sentence.columns.lemmas or sentence.columns.feats:
        fields |= {"lemma": lemmas, "feats": feats}
    if sentence.arcs or sentence.columns.upos:
        fields["upos"] = upos
    if sentence.arcs:
        heads: list[Any] = sentence.arcs.heads
        fields["head"] = [None if head == UNATTACHED else head for head in heads] if UNATTACHED in heads else heads
        fields["deprel"] = sentence.arcs.relations
    return fields


def _phrases(tree: Tree) -> list[dict[str, Any]]:
    phrases = [
        {"label": label, "start": start, "end": end} for label, start, end in with_functions_in_labels(tree).phrases
    ]
    for phrase, confidence in zip(phrases, tree.confidences or [], strict=False):
        phrase["confidence"] = round(float(confidence), 3)
    return phrases
