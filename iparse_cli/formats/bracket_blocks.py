"""Finding the trees in a file of brackets, among its comments, titles and markup."""

import re
from collections.abc import Iterator
from itertools import pairwise

from iparse_cli.errors import DataError
from iparse_cli.formats.lines import PAUSE, Lines, is_text
from iparse_cli.formats.sources import MOST_HEADER_LINES, Block, Source

COMMENT_MARKS = ("#", "%", ";", "*x*", "//", "/*", "/~*")
WRAPPERS = frozenset({"", "TOP", "ROOT", "VROOT", "S1"})
MAX_TREE_CHARACTERS = 2_000_000
MOST_TITLE_LINES = 20

_OPENS_WRAPPER = re.compile(rf"\(\s*+({'|'.join(sorted(WRAPPERS))})\s*+(\(|$)")
_PHRASE_ON_A_LINE = re.compile(r"\(([^\s()]+)\s*\(.*\)\s*")
_LONG_COMMENTS = {"/*": "*/", "/~*": "*~/"}  # CorpusSearch's, in Penn historical files.
_MARKUP = re.compile(r"<[/?!]?[A-Za-z][^<>]*+>([^<>]*+</\w++>)?\s*+")  # The Chinese Treebank's SGML.
_SENTENCE_TAG = re.compile(r"""<S\s++ID\s*+=\s*+["']?([^\s"'>]++)""", re.IGNORECASE)
_TREE_IN_MARKUP = re.compile(r"<[A-Za-z][^<>]*+>\s*+(\([^()]*+\(.*\))\s*+(</\w++>\s*+)?")
_NESTED_BRACKETS = re.compile(r"\([^()]*+\(")


def tree_blocks(source: Source, blank_lines: bool, closing_comments: bool) -> Iterator[Block]:
    """Each tree's lines, with the comments above it. Those after the last tree are a block with no lines."""
    comments: list[str] = []
    title: list[Block] = []
    has_trees, first_comment = False, 0
    for block in _balanced_blocks(source.arrivals, source.name, blank_lines):
        if not block.lines and block.line != PAUSE:
            comments += block.comments
            first_comment = first_comment or block.line
            if len(comments) > MOST_HEADER_LINES:
                raise DataError(f"over {MOST_HEADER_LINES:,} lines in a row are comments", source.name, block.line)
        elif block.line == PAUSE or not block.lines[0].strip():
            if block.line == PAUSE or not title:
                yield block
        elif not has_trees and len(title) < MOST_TITLE_LINES and _may_be_title(block):
            title.append(block)
        else:
            if title and not block.lines[0].lstrip().startswith("("):
                yield from title  # No tree follows, so these are errors.
            yield block._replace(comments=comments) if comments else block
            has_trees = True
            if comments or title:
                comments, title = [], []
    yield from title
    if first_comment and not (has_trees or title):
        raise DataError("this file has no trees: every line is a comment", source.name, first_comment)
    if comments and closing_comments:
        yield Block(first_comment, [], comments)


def _may_be_title(block: Block) -> bool:
    """A tree that has lost its first characters is no title."""
    line = block.lines[0].lstrip()
    is_plain = not _unclosed(line) and not _NESTED_BRACKETS.search(line)
    return len(block.lines) == 1 and not line.startswith("(") and is_plain and is_text(line)


def _balanced_blocks(lines: Lines, name: str, blank_lines: bool) -> Iterator[Block]:
    """Group lines into trees, so that one broken tree neither swallows the next nor falls into pieces."""
    block: list[str] = []
    first = depth = size = margin = 0
    comment_end = uncounted = ""
    for number, line in lines:
        indent = len(line) - len(content := line.lstrip())
        goes_on = False
        if block and not _OPENS_WRAPPER.match(line):  # This spares most files the counting of brackets.
            depth, uncounted = depth + _unclosed(uncounted), ""
            # A stray ')' closes a tree early, and the indented rest of it still follows.
            goes_on = depth > 0 or (indent > margin and _is_rest_of_tree(content, block[0]))
        if block and not goes_on:
            yield from _trees_in(Block(first, block))
            block = []
        if number == PAUSE:
            yield Block(PAUSE, [])
        elif not block and (comment_end or content.startswith(COMMENT_MARKS)):
            if not comment_end:
                first = number
                comment_end = next((end for start, end in _LONG_COMMENTS.items() if content.startswith(start)), "")
            is_long = bool(comment_end)
            comment_end = "" if comment_end in content else comment_end
            # Bad bytes in a comment cost no tree.
            comment = _as_text(f"# {content}" if is_long else content).rstrip()
            yield Block(number, [], [comment])
        elif not block and content.startswith("<") and (marked_up := _marked_up_blocks(number, content)):
            yield from marked_up
        elif block or content:
            if not block:
                first, depth, size, margin = number, 0, 0, indent
            block.append(uncounted := line)
            size += len(line) + 1
            if size > MAX_TREE_CHARACTERS + 1:
                yield from _trees_in(Block(first, block))
                block = []
        elif blank_lines:
            yield Block(number, [line])
    if block:
        yield from _trees_in(Block(first, block))
    if comment_end:
        raise DataError(f"the comment that starts here is never closed with {comment_end}", name, first)


def _unclosed(text: str) -> int:
    return text.count("(") - text.count(")")


def _is_rest_of_tree(content: str, first_line: str) -> bool:
    return content.startswith("(") and not _OPENS_WRAPPER.match(content) and first_line.lstrip().startswith("(")


def _marked_up_blocks(number: int, line: str) -> list[Block]:
    """Any sentence id in a line of markup, and any tree that it encloses. Other lines give nothing."""
    enclosing = _TREE_IN_MARKUP.fullmatch(line)
    if not (enclosing or _MARKUP.fullmatch(line)):
        return []
    tag = _SENTENCE_TAG.match(line)
    markup = Block(number, [], [_as_text(f"# sent_id = {tag[1]}")] if tag else [])
    return [markup, Block(number, [enclosing[1]])] if enclosing else [markup]


def _as_text(comment: str) -> str:
    return comment if is_text(comment) else comment[:1000].encode(errors="replace").decode().replace("\0", "?")


def _trees_in(block: Block) -> list[Block]:
    """The block, cut at the left margin if an unclosed tree has run on into others."""
    if len(block.lines) == 1 or not (_unclosed("".join(block.lines)) > 0 or _is_tree_per_line(block.lines)):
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
    is_balanced = not any(map(_unclosed, lines[1:-1]))
    return is_balanced and len(lines) == len(labels) > len(set(labels))
