"""Reading and writing Penn Treebank brackets."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from iparse_cli.errors import DataError, ErrorHandler, stop
from iparse_cli.treebank.escapes import escape, unescape
from iparse_cli.treebank.sentence import Sentence
from iparse_cli.treebank.sources import MAX_LINE_CHARACTERS, Block, Lines, Source
from iparse_cli.treebank.tree import Phrase, Tree

COMMENT_MARKS = ("#", "%", ";", "*x*", "//")
MAX_TREE_CHARACTERS = 2_000_000

_WRAPPERS = frozenset({"", "TOP", "ROOT", "VROOT", "S1"})
# re.ASCII: CRAFT has hair spaces inside words.
_TOKEN = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|(\()\s*([^\s()]*)|(\))|([^\s()]+)", re.ASCII)
_OPENS_WRAPPER = re.compile(rf"\(\s*({'|'.join(sorted(_WRAPPERS))})\s*(\(|$)")
_DEEPEST_INDENT = 60
_UNFINISHED = Phrase("", 0, 0)


def read_brackets(source: Source, on_error: ErrorHandler = stop) -> Iterator[Sentence]:
    """Each tree as it stands in the file, however it is spread over lines.

    A blank line between trees gives an empty sentence. So does a skipped tree, or the ``(())`` that
    some parsers write when they fail.
    """
    return source.sentences(_balanced_blocks(source.lines), _parse_block, on_error)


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


def _balanced_blocks(lines: Lines) -> Iterator[Block]:
    """Group lines into trees, so that one broken tree neither swallows the next nor falls into pieces."""
    block = Block(0, [])
    depth = size = margin = 0
    for number, line in lines:
        indent = len(line) - len(content := line.lstrip())
        if depth > 0:
            goes_on = not _OPENS_WRAPPER.match(line)
        else:  # A stray ')' closes a tree early, and the indented rest of it still follows.
            goes_on = indent > margin and content.startswith("(") and not _OPENS_WRAPPER.match(content)
        if block.lines and (not goes_on or size > MAX_TREE_CHARACTERS):
            yield from _split_at_margin(block) if depth > 0 else [block]
            block, depth = Block(0, []), 0
        if not block.lines:
            if content.startswith(COMMENT_MARKS):
                continue
            block, size, margin = Block(number, []), 0, indent if content else MAX_LINE_CHARACTERS
        block.lines.append(line)
        depth += line.count("(") - line.count(")")
        size += len(line) + 1
    if block.lines:
        yield from _split_at_margin(block) if depth > 0 else [block]


def _split_at_margin(unclosed: Block) -> Iterator[Block]:
    """An unclosed tree has run on into others, which start at the left margin."""
    starts = [index for index, line in enumerate(unclosed.lines) if index == 0 or line.startswith("(")]
    for start, end in pairwise([*starts, len(unclosed.lines)]):
        yield Block(unclosed.line + start, unclosed.lines[start:end])


def _parse_block(block: Block) -> list[Sentence]:
    text = "\n".join(block.lines)
    if not text.strip():
        return [Sentence([], text=text)]
    if len(text) > MAX_TREE_CHARACTERS:
        raise DataError(f"this tree has over {MAX_TREE_CHARACTERS:,} characters, or is never closed")
    if (surplus := text.count("(") - text.count(")")) > 0:
        raise DataError(f"the tree that starts here is never closed: it lacks {surplus} ')'")

    def fault(cause: str, token_index: int) -> DataError:
        token = next(islice(_TOKEN.finditer(text), token_index, None))
        return DataError(cause, line=block.line + text.count("\n", 0, token.start()))

    sentences = []
    words: list[str] = []
    tags: list[str] = []
    phrases: list[Phrase] = []
    unclosed: list[tuple[int, str, int]] = []
    for index, (pos, word, opening, label, closing, stray) in enumerate(_TOKEN.findall(text)):
        if word:
            words.append(unescape(word))
            tags.append(pos)
        elif opening:
            unclosed.append((len(phrases), label, len(words)))
            phrases.append(_UNFINISHED)
        elif closing and unclosed:
            slot, label, start = unclosed.pop()
            if start == len(words) and (label or words):
                raise fault(f"the bracket {label!r} holds no word", index)
            phrases[slot] = Phrase(label, start, len(words))
        elif closing:
            raise fault("this ')' closes nothing", index)
        elif unclosed:
            raise fault(f"the word {stray[:40]!r} has no (POS word) bracket of its own", index)
        else:
            raise fault(f"{stray[:40]!r} stands outside any tree; expected '('", index)
        if not unclosed:
            sentences.append(_sentence(words, tags, phrases))
            words, tags, phrases = [], [], []
    return sentences


def _sentence(words: list[str], tags: list[str], phrases: list[Phrase]) -> Sentence:
    if not words:
        return Sentence([])
    root = phrases.pop(0).label if phrases and phrases[0].label.upper() in _WRAPPERS else None
    tree = Tree(words, tags, phrases, root)
    return Sentence(tree.spoken_words(), tree=tree)
