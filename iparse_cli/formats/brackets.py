"""Reading and writing Penn Treebank brackets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import length_hint
from sys import intern

from iparse_cli.data.escapes import escape, unescape
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import BARE, Phrase, Tree, new_phrase
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.bracket_blocks import MAX_TREE_CHARACTERS, WRAPPERS, tree_blocks
from iparse_cli.formats.dialects import without_dialect
from iparse_cli.formats.registry import extension_of
from iparse_cli.formats.settings import DEFAULTS, ReadSettings
from iparse_cli.formats.sources import Block, Source

# re.ASCII: CRAFT has hair spaces inside words.
_PIECE = re.compile(r"\s*+([^\s)]*+)\s*+(?:([^\s)]++)\s*+\))?([\s)]*+)([^\s)]*+)", re.ASCII)
_OPENING_OR_BARE_WORD = re.compile(r"\(\s*+[^\s()]*+(?:\s++[^\s()]++\s*+\))?|([^\s()]++)", re.ASCII)
_NO_LABEL = "\0"  # For a bare word while it is read. No input holds it.
_DEEPEST_INDENT = 60
_UNFINISHED = Phrase("", 0, 0)


def read_brackets(
    source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS
) -> Iterator[Sentence]:
    """Each tree as it stands in the file, however it is spread over lines.

    A skipped tree gives an empty sentence. So does the ``(())`` that some parsers write when they fail and,
    if the settings say so, a blank line between trees.
    """
    parse = partial(_parse_block, bare_words=settings.bare_words, is_historical=extension_of(source.name) == ".psd")
    return source.sentences(tree_blocks(source, settings.blank_lines, settings.closing_comments), parse, on_error)


def format_brackets(tree: Tree) -> str:
    """The tree on one line."""
    parts = [f"({pos} {escape(word)})" if pos else escape(word) for pos, word in zip(tree.pos, tree.words, strict=True)]
    for label, start, end in reversed(tree.phrases):
        parts[start] = f"({label} {parts[start]}"
        parts[end - 1] += ")"
    body = " ".join(parts)
    return body if tree.root is None else f"({tree.root} {body})"


def indent_brackets(tree: Tree) -> str:
    """The tree with each phrase starting a line of its own."""
    opening: list[list[Phrase]] = [[] for _ in tree.words]
    for phrase in tree.phrases:
        opening[phrase.start].append(phrase)
    text = ["" if tree.root is None else f"({tree.root}"]
    ends = [] if tree.root is None else [len(tree.words)]
    after_phrase = False
    for position, (pos, word) in enumerate(zip(tree.pos, tree.words, strict=True)):
        for label, _, end in opening[position]:
            text.append(f"\n{_indent(len(ends))}({label}")
            ends.append(end)
        text.append(f"\n{_indent(len(ends))}" if after_phrase and not opening[position] else " ")
        text.append(f"({pos} {escape(word)})" if pos else escape(word))
        after_phrase = False
        while ends and ends[-1] == position + 1:
            text.append(")")
            after_phrase = bool(ends.pop())
    return "".join(text).lstrip()


def _indent(depth: int) -> str:
    return "  " * min(depth, _DEEPEST_INDENT)


def _parse_block(block: Block, bare_words: bool, is_historical: bool) -> list[Sentence]:
    text = "\n".join(block.lines)
    if not text.strip():
        return [Sentence([], text=text, comments=list(block.comments) or None)]
    if len(text) > MAX_TREE_CHARACTERS:
        raise DataError(f"this tree has over {MAX_TREE_CHARACTERS:,} characters, or is never closed")
    try:
        sentences = _trees(text, block.line)
    except DataError:
        if not bare_words:
            raise
        sentences = _trees(_OPENING_OR_BARE_WORD.sub(_as_leaf, text), block.line)
    # A line of leaves with nothing over them is one sentence, as EVALB has it.
    if len(sentences) > 1 and len(block.lines) == 1:
        leaves = [s.tree for s in sentences if s.tree and not s.tree.phrases and s.tree.root is None]
        if len(leaves) == len(sentences):
            sentences = [_sentence([leaf.words[0] for leaf in leaves], [leaf.pos[0] for leaf in leaves], [])]
    if block.comments:
        sentences[0] = replace(sentences[0], comments=list(block.comments))
    tree = sentences[-1].tree
    if is_historical or "\\" in text or ("#" in text and "##" in text) or (tree and tree.pos[-1] == "ID"):
        return [without_dialect(sentence, is_historical) for sentence in sentences]
    return sentences


def _as_leaf(match: re.Match[str]) -> str:
    return f"({_NO_LABEL} {match[1]})" if match[1] else match[0]


def _trees(text: str, line: int) -> list[Sentence]:
    before, *pieces = text.split("(")
    if (surplus := len(pieces) - text.count(")")) > 0:
        raise DataError(f"the tree that starts here is never closed: it lacks {surplus} ')'")

    remaining = iter(pieces)

    def fault(cause: str) -> DataError:
        done = "(".join([before, *pieces[: len(pieces) - length_hint(remaining)]])
        return DataError(cause, line=line + done.rstrip().count("\n"))

    if before.strip():
        raise fault(f"{before.split()[0][:40]!r} stands outside any tree; expected '('")
    sentences = []
    words: list[str] = []
    tags: list[str] = []
    phrases: list[Phrase] = []
    unclosed: list[tuple[int, str, int]] = []
    end = 0
    for label, word, closings, stray in map(_PARSED_PIECES.__getitem__, remaining):
        if word:
            words.append(word)
            tags.append(label)
            end += 1
        else:
            unclosed.append((len(phrases), label, end))
            phrases.append(_UNFINISHED)
            if not closings and not stray:
                continue
        while closings:
            if not unclosed:
                raise fault("this ')' closes nothing")
            slot, label, start = unclosed.pop()
            if start == end and (label or words or closings <= len(unclosed)):
                raise fault(f"the bracket {label!r} holds no word")
            phrases[slot] = new_phrase((label, start, end))
            closings -= 1
        if stray:
            raise fault(f"{stray[:40]!r} has no (POS word) bracket of its own")
        if not unclosed:
            if not phrases and tags == [BARE]:
                raise fault(f"{word[:40]!r} stands outside any tree; expected '('")
            sentences.append(_sentence(words, tags, phrases))
            words, tags, phrases, end = [], [], [], 0
    return sentences


def _parse_piece(piece: str) -> tuple[str, str, int, str]:
    """What follows one ``(``: a label, a leaf's word, how many phrases then close, and any stray text."""
    match = _PIECE.match(piece)
    assert match is not None  # Every part of the pattern is optional.
    label, word, closings, stray = match.groups("")
    return BARE if label == _NO_LABEL else intern(label), unescape(word), closings.count(")"), stray


_PARSED_PIECES = Memo(_parse_piece)


def _sentence(words: list[str], tags: list[str], phrases: list[Phrase]) -> Sentence:
    if not words:
        return Sentence([])
    root = phrases.pop(0).label if phrases and phrases[0].label.upper() in WRAPPERS else None
    tree = Tree(words, tags, phrases, root)
    return Sentence(tree.spoken_words(), tree=tree)
