"""Reading and writing Penn Treebank brackets."""

import re
from collections.abc import Iterator
from itertools import pairwise
from operator import length_hint
from sys import intern

from iparse_cli.data.escapes import escape, unescape
from iparse_cli.data.memo import Memo
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import SHARED_PHRASES, Phrase, Tree
from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.formats.lines import PAUSE, Lines
from iparse_cli.formats.settings import DEFAULTS, ReadSettings
from iparse_cli.formats.sources import Block, Source

COMMENT_MARKS = ("#", "%", ";", "*x*", "//")
MAX_TREE_CHARACTERS = 2_000_000

_WRAPPERS = frozenset({"", "TOP", "ROOT", "VROOT", "S1"})
# re.ASCII: CRAFT has hair spaces inside words.
_PIECE = re.compile(r"\s*+([^\s)]*+)\s*+(?:([^\s)]++)\s*+\))?([\s)]*+)([^\s)]*+)", re.ASCII)
_OPENS_WRAPPER = re.compile(rf"\(\s*+({'|'.join(sorted(_WRAPPERS))})\s*+(\(|$)")
_PHRASE_ON_A_LINE = re.compile(r"\(([^\s()]+)\s*\(.*\)\s*")
_DEEPEST_INDENT = 60
_UNFINISHED = Phrase("", 0, 0)


def read_brackets(
    source: Source, on_error: ErrorHandler = stop, settings: ReadSettings = DEFAULTS
) -> Iterator[Sentence]:
    """Each tree as it stands in the file, however it is spread over lines.

    A skipped tree gives an empty sentence. So does the ``(())`` that some parsers write when they fail and,
    if the settings say so, a blank line between trees.
    """
    return source.sentences(_balanced_blocks(source.arrivals, settings.blank_lines), _parse_block, on_error)


def format_brackets(tree: Tree) -> str:
    """The tree on one line."""
    parts = [f"({pos} {escape(word)})" for pos, word in zip(tree.pos, tree.words, strict=True)]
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
        text.append(f"({pos} {escape(word)})")
        after_phrase = False
        while ends and ends[-1] == position + 1:
            text.append(")")
            after_phrase = bool(ends.pop())
    return "".join(text).lstrip()


def _indent(depth: int) -> str:
    return "  " * min(depth, _DEEPEST_INDENT)


def _balanced_blocks(lines: Lines, blank_lines: bool) -> Iterator[Block]:
    """Group lines into trees, so that one broken tree neither swallows the next nor falls into pieces."""
    block: list[str] = []
    first = depth = size = margin = 0
    for number, line in lines:
        indent = len(line) - len(content := line.lstrip())
        if not block:
            goes_on = False
        elif depth > 0:
            goes_on = not _OPENS_WRAPPER.match(line)
        else:  # A stray ')' closes a tree early, and the indented rest of it still follows.
            goes_on = indent > margin and content.startswith("(") and not _OPENS_WRAPPER.match(content)
        if block and not goes_on:
            yield from _trees_in(Block(first, block), depth)
            block = []
        if number == PAUSE:
            yield Block(PAUSE, [])
        elif block or (content and not content.startswith(COMMENT_MARKS)):
            if not block:
                first, depth, size, margin = number, 0, 0, indent
            block.append(line)
            depth += line.count("(") - line.count(")")
            size += len(line) + 1
            if size > MAX_TREE_CHARACTERS + 1:
                yield from _trees_in(Block(first, block), depth)
                block = []
        elif blank_lines and not content:
            yield Block(number, [line])
    if block:
        yield from _trees_in(Block(first, block), depth)


def _trees_in(block: Block, depth: int) -> list[Block]:
    """The block, cut at the left margin if an unclosed tree has run on into others."""
    if len(block.lines) == 1 or not (depth > 0 or _is_tree_per_line(block.lines)):
        return [block]
    starts = [index for index, line in enumerate(block.lines) if index == 0 or line.startswith("(")]
    return [Block(block.line + start, block.lines[start:end]) for start, end in pairwise([*starts, len(block.lines)])]


def _is_tree_per_line(lines: list[str]) -> bool:
    """Whether these are like trees, of which the first lacks a ``)`` and the last has one too many.

    One tree that has lost its indentation has lines of bare leaves, lines that do not balance, or no label twice.
    """
    if not lines[-1].startswith("(") or _OPENS_WRAPPER.match(lines[0]):
        return False
    lines = [line for line in lines if line.strip()]
    labels = [match[1] for line in lines if (match := _PHRASE_ON_A_LINE.fullmatch(line))]
    is_balanced = all(line.count("(") == line.count(")") for line in lines[1:-1])
    return is_balanced and len(lines) == len(labels) > len(set(labels))


def _parse_block(block: Block) -> list[Sentence]:
    text = "\n".join(block.lines)
    if not text.strip():
        return [Sentence([], text=text)]
    if len(text) > MAX_TREE_CHARACTERS:
        raise DataError(f"this tree has over {MAX_TREE_CHARACTERS:,} characters, or is never closed")
    before, *pieces = text.split("(")
    if (surplus := len(pieces) - text.count(")")) > 0:
        raise DataError(f"the tree that starts here is never closed: it lacks {surplus} ')'")

    remaining = iter(pieces)

    def fault(cause: str) -> DataError:
        done = "(".join([before, *pieces[: len(pieces) - length_hint(remaining)]])
        return DataError(cause, line=block.line + done.rstrip().count("\n"))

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
            phrases[slot] = SHARED_PHRASES[label, start, end]
            closings -= 1
        if stray:
            raise fault(f"{stray[:40]!r} has no (POS word) bracket of its own")
        if not unclosed:
            sentences.append(_sentence(words, tags, phrases))
            words, tags, phrases, end = [], [], [], 0
    return sentences


def _parse_piece(piece: str) -> tuple[str, str, int, str]:
    """What follows one ``(``: a label, a leaf's word, how many phrases then close, and any stray text."""
    match = _PIECE.match(piece)
    assert match is not None  # Every part of the pattern is optional.
    label, word, closings, stray = match.groups("")
    return intern(label), unescape(word), closings.count(")"), stray


_PARSED_PIECES = Memo(_parse_piece)


def _sentence(words: list[str], tags: list[str], phrases: list[Phrase]) -> Sentence:
    if not words:
        return Sentence([])
    root = phrases.pop(0).label if phrases and phrases[0].label.upper() in _WRAPPERS else None
    tree = Tree(words, tags, phrases, root)
    return Sentence(tree.spoken_words(), tree=tree)
