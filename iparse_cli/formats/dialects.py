"""What particular treebanks add to plain brackets: Penn's backslashes, SPMRL's features, and Penn historical nodes."""

import re
from dataclasses import replace

from iparse_cli.data.sentence import Leaves, Sentence
from iparse_cli.data.tree import TRACE_POS, Phrase, Tree, in_bracket_order
from iparse_cli.data.words import UNSET, Columns

_BACKSLASH = re.compile(r"\\(?=[/*])")
_FEATURES = re.compile(r"(.+?)(##.*##)([^#]*)")
_LEMMA_KEYS = ("lem=", "lemma=")
_EMPTY_CATEGORY = re.compile(r"(0|\*|\*[A-Za-z]+\*)([-=]\d+)*")
_NOT_TEXT = ("CODE", "METADATA")


def without_dialect(sentence: Sentence, is_historical: bool) -> Sentence:
    """The sentence with plain words and labels. A tree with an ``ID`` node is historical, whatever its file."""
    if sentence.tree is None:
        return sentence
    tree, comments = sentence.tree, sentence.comments
    if _has_id_node(tree):
        comments = [*(comments or ()), f"# sent_id = {tree.words[-1]}"]
        tree, is_historical = Tree(tree.words[:-1], tree.pos[:-1], tree.phrases, tree.root), True
    if is_historical:
        tree = _with_traces_marked(tree)
    words = [_BACKSLASH.sub("", word) if "\\" in word else word for word in tree.words]
    spellings = {word: written for word, written in zip(words, tree.words, strict=True) if word != written}
    tags, features = zip(*map(_apart, tree.pos), strict=True)
    phrases = [phrase._replace(label=_apart(phrase.label)[0]) for phrase in tree.phrases]
    spoken = [written for tag, written in zip(tags, features, strict=True) if tag != TRACE_POS]
    tree = Tree(words, list(tags), phrases, tree.root)
    sentence = replace(sentence, words=tree.spoken_words(), tree=tree, comments=comments)
    if any(spoken):
        return replace(sentence, columns=_columns(spoken), leaves=Leaves(spellings, spoken))
    return replace(sentence, leaves=Leaves(spellings)) if spellings else sentence


def as_written(tree: Tree, leaves: Leaves) -> Tree:
    features = iter(leaves.features or ())
    words, tags = tree.words.copy(), tree.pos.copy()
    for at, tag in enumerate(tags):
        if tag != TRACE_POS:  # The trace * is not the word \*.
            words[at], tags[at] = leaves.spellings.get(words[at], words[at]), tag + next(features, "")
    return replace(tree, words=words, pos=tags)


def _has_id_node(tree: Tree) -> bool:
    """It is the wrapper's last child."""
    is_outside = all(phrase.end < len(tree.words) for phrase in tree.phrases)
    return tree.pos[-1] == "ID" and tree.root == "" and len(tree.words) > 1 and is_outside


def _with_traces_marked(tree: Tree) -> Tree:
    """``(NP-SBJ *pro*)`` becomes ``(NP-SBJ (-NONE- *pro*))``, and so do the editors' notes."""
    notes = {at for label, start, end in tree.phrases if label in _NOT_TEXT for at in range(start, end)}
    tags, phrases = tree.pos.copy(), tree.phrases.copy()
    for at, (tag, word) in enumerate(zip(tree.pos, tree.words, strict=True)):
        is_empty = bool(_EMPTY_CATEGORY.fullmatch(word)) and not tag.startswith(("NUM", "CD"))
        if tag != TRACE_POS and (is_empty or tag in _NOT_TEXT or at in notes):
            tags[at] = TRACE_POS
            phrases += [Phrase(tag, at, at + 1)] if tag else []
    return Tree(tree.words, tags, in_bracket_order(phrases), tree.root)


def _apart(label: str) -> tuple[str, str]:
    found = _FEATURES.fullmatch(label) if "##" in label else None
    return (found[1] + found[3], found[2]) if found else (label, "")


def _columns(features: list[str]) -> Columns:
    lemmas, feats = [], []
    for written in features:
        pairs = [pair for pair in written[2:-2].split("|") if pair not in ("", UNSET)]
        lemmas.append(next((pair.partition("=")[2] for pair in pairs if pair.startswith(_LEMMA_KEYS)), "") or UNSET)
        feats.append(
            "|".join(sorted((pair for pair in pairs if not pair.startswith(_LEMMA_KEYS)), key=str.lower)) or UNSET
        )
    return Columns(lemmas if set(lemmas) != {UNSET} else None, feats=feats if set(feats) != {UNSET} else None)
