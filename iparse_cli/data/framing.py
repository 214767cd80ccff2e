"""CoNLL-U frames for sentences that came from text or from brackets."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from iparse_cli.data.clitics import AFTER_APOSTROPHE, APOSTROPHE_OR_ACCENT
from iparse_cli.data.document import Origin
from iparse_cli.data.escapes import conllu_form
from iparse_cli.data.frame import Frame
from iparse_cli.data.sentence import Offsets, Sentence
from iparse_cli.data.words import UNSET

# The second parts of English multiword tokens: do|n't, Ann|'s, can|not, gon|na, I|m.
_CLITIC = re.compile(rf"n{APOSTROPHE_OR_ACCENT}?t|{APOSTROPHE_OR_ACCENT}?{AFTER_APOSTROPHE}|not?|na?|ta", re.IGNORECASE)
_NO_SPACE = "SpaceAfter=No"
_BANNED_IN_ID = re.compile(r"[\s/]+")
_TEXT_COMMENT = re.compile(r"#\s*text\s*=\s*(.*)")
_RESERVED_COMMENT = re.compile(r"(text|sent_id|newdoc|newpar|global\.|parallel_id).*")
# As UDPipe writes them. Any other space is spelt by its code point, as Stanza does.
_SPACE_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}
_NEEDS_ESCAPE = re.compile(r"[\s|\\]")


class Position(NamedTuple):
    """What a sentence's comments need to know of the sentences before it."""

    number: int = 1
    previous: Origin | None = None

    def after(self, sentences: Sequence[Sentence]) -> Position:
        origins = (sentence.origin for sentence in reversed(sentences) if sentence.words)
        return Position(self.number + len(sentences), next(origins, self.previous))


START = Position()


def with_frames(sentences: Iterable[Sentence], position: Position = START) -> Iterator[Sentence]:
    """Give a frame to each sentence that lacks one.

    ``sent_id`` counts empty sentences too, so for one sentence a line it is the line number.
    """
    previous = position.previous
    for number, sentence in enumerate(sentences, position.number):
        if sentence.words and not sentence.frame:
            spaced = _with_commented_text(sentence) if sentence.comments else sentence
            sentence = replace(sentence, frame=_frame(spaced, _comments(spaced, number, previous)))
        if sentence.words:
            previous = sentence.origin
        yield sentence


def with_token_ranges(sentence: Sentence) -> Sentence:
    """With ``TokenRange`` on each token, which indexes its document or else its line. A treebank has neither."""
    frame, offsets = sentence.frame, sentence.doc_offsets() or sentence.offsets
    if not (frame and offsets):
        return sentence
    ranges = {start: f"TokenRange={offsets[start][0]}:{offsets[end - 1][1]}" for start, end, _, _ in frame.tokens()}
    return replace(sentence, frame=frame.with_misc(ranges))


def _with_commented_text(sentence: Sentence) -> Sentence:
    """A ``# text`` above a tree gives its spacing. One that the words do not spell is kept under another name."""
    comments, text, offsets = [], None, None
    for comment in sentence.comments or ():
        if not (found := _TEXT_COMMENT.fullmatch(comment)):
            comments.append(comment)
        elif offsets is None and (offsets := _spelling_out(sentence.words, found[1])):
            text = found[1]
        else:
            comments.append(f"# text_original = {found[1]}")
    return replace(sentence, comments=comments, text=text, offsets=offsets)


def _spelling_out(words: list[str], text: str) -> Offsets | None:
    offsets, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        offsets.append((start, end := start + len(word)))
    return None if text[end:].strip() else offsets


def _comments(sentence: Sentence, number: int, previous: Origin | None) -> list[str]:
    if sentence.comments:
        own = [line if line.startswith("#") else f"# {line}" for line in sentence.comments]
        return own if sentence.id is not None else [*own, f"# sent_id = {number}"]
    if (origin := sentence.origin) is None:
        return [f"# sent_id = {number}"]
    document, comments = origin.document, []
    if previous is None or previous.document is not document:
        comments.append(f"# newdoc id = {_on_one_line(document.id)}" if document.label else "# newdoc")
        comments += [_field_comment(name, value) for name, value in document.meta.items()]
    if comments or (previous and previous.paragraph != origin.paragraph):
        comments.append("# newpar")
    label = _BANNED_IN_ID.sub("_", document.label).lstrip("._")
    return [*comments, f"# sent_id = {label}-{number}" if label else f"# sent_id = {number}"]


def _field_comment(name: str, value: Any) -> str:
    name = _on_one_line(name).replace("=", "_")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return f"# {'meta::' if _RESERVED_COMMENT.fullmatch(name) else ''}{name} = {_on_one_line(text)}".rstrip()


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _frame(sentence: Sentence, comments: list[str]) -> Frame:
    forms = list(map(conllu_form, sentence.words))
    frame = Frame(comments, forms, [UNSET] * len(forms))
    spacing, offsets = _spacing(sentence), sentence.offsets
    written, first = [], 0
    for end, misc in enumerate(spacing, 1):
        if misc == UNSET and first == end - 1:  # Most words: a token by itself, before one space.
            written.append(forms[first] + " ")
            first = end
            continue
        if misc == _NO_SPACE and end < len(forms) and _is_joined(sentence, end):
            continue
        form = forms[first]
        if end - first > 1:
            is_spelt = not (offsets and sentence.text) or len(set(offsets[first:end])) == end - first
            form = "".join(forms[first:end]) if is_spelt else conllu_form(sentence.text_between(first, end))
            frame.other_rows.append((first, [f"{first + 1}-{end}", form, *[UNSET] * 7, misc]))
        else:
            frame.misc[first] = misc
        written.append(form if misc == _NO_SPACE else form + " ")
        first = end
    frame.comments.append(f"# text = {''.join(written).removesuffix(' ')}")
    return _with_hidden_spaces(frame, sentence.origin) if sentence.origin else frame


def _is_joined(sentence: Sentence, at: int) -> bool:
    """Whether the word at this index is in one token with the word that it touches before it."""
    if sentence.offsets and sentence.offsets[at][0] < sentence.offsets[at - 1][1]:
        return True
    last, word = sentence.words[at - 1][-1], sentence.words[at]
    is_unit = last.isdigit() and word.isalpha()  # 5|m
    return sentence.is_english and last.isalnum() and not is_unit and bool(_CLITIC.fullmatch(word))


def _spacing(sentence: Sentence) -> list[str]:
    """For each word, what MISC says of the characters after it. Only for a document are they spelt out."""
    origin, offsets = sentence.origin, sentence.offsets
    if not offsets:
        return [UNSET] * len(sentence.words)
    if not (origin and origin.written):
        return [*(_NO_SPACE if start <= end else UNSET for (_, end), (start, _) in pairwise(offsets)), UNSET]
    written, offsets = origin.written, origin.offsets or offsets
    gaps = [written[end:start] for (_, end), (start, _) in pairwise(offsets)]
    # A document's last word has nothing after it, and yet touches nothing.
    gaps.append(written[offsets[-1][1] :] or ("" if origin.touches_next else " "))
    return [UNSET if gap == " " else f"SpacesAfter={_escaped(gap)}" if gap else _NO_SPACE for gap in gaps]


def _with_hidden_spaces(frame: Frame, origin: Origin) -> Frame:
    """What else it takes to rebuild the document: the spaces ahead of a paragraph, and those inside a broken word."""
    if origin.before:
        frame = frame.with_misc({0: f"SpacesBefore={_escaped(origin.before)}"})
    if (offsets := origin.offsets) and any("\n" in origin.written[start:end] for start, end in offsets):
        tokens = {start: origin.written[offsets[start][0] : offsets[end - 1][1]] for start, end, _, _ in frame.tokens()}
        frame = frame.with_misc({at: f"SpacesInToken={_escaped(text)}" for at, text in tokens.items() if "\n" in text})
    return frame


def _escaped(spaces: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: _SPACE_ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}", spaces)
