"""Reading the training and dev files, and joining those that annotate the same sentences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

from iparse_cli.data.dependencies import tree_fault
from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.normalise import with_functions_apart
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.data.words import UNSET, Columns
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.storage.treebanks import Treebank

MAX_TRAINING_WORDS = 500


def read_joined(run: TrainingRun, paths: Sequence[Treebank], renames: Mapping[str, str]) -> list[list[Sentence]]:
    """Each file's sentences. One that has brackets in one file and dependencies in another stays with the earlier."""
    treebanks = [_prepared(run.read(path, _unusable), renames) for path in paths]
    is_bracketed = [treebank[0].tree is not None for treebank in treebanks]
    if len(set(is_bracketed)) == 1:
        return treebanks
    lacking: dict[tuple[bool, str], list[tuple[list[Sentence], int]]] = defaultdict(list)
    kept: list[list[Sentence]] = []
    for path, treebank, has_brackets in zip(paths, treebanks, is_bracketed, strict=True):
        own: list[Sentence] = []
        kept.append(own)
        for sentence in treebank:
            words = " ".join(map(plain_spelling, sentence.words))
            if waiting := lacking.get((not has_brackets, words)):
                earlier, index = waiting.pop(0)
                earlier[index] = _joined(earlier[index], sentence)
            else:
                lacking[has_brackets, words].append((own, len(own)))
                own.append(sentence)
        if count := len(treebank) - len(own):
            log.info(f"{path}: {count:,} trees joined to the same sentences of earlier files")
    return kept


def _unusable(sentence: Sentence) -> str | None:
    if len(sentence.words) > MAX_TRAINING_WORDS:
        return f"over {MAX_TRAINING_WORDS} words"
    return None if sentence.tree else tree_fault(sentence)


def _prepared(treebank: list[Sentence], renames: Mapping[str, str]) -> list[Sentence]:
    """The sentences with only their annotation, and none of a kind that the whole treebank leaves blank."""
    if not treebank[0].tree:
        # A sentence may well have no features, in a treebank that marks them.
        blank_feats = [UNSET] if any(sentence.columns.feats for sentence in treebank) else []
        return [
            Sentence(
                s.words,
                columns=s.columns._replace(feats=s.columns.feats or blank_feats * len(s.words) or None),
                arcs=s.arcs,
            )
            for s in treebank
        ]
    trees = [_renamed(with_functions_apart(sentence.tree), renames) for sentence in treebank if sentence.tree]
    if not any(any(tree.functions or ()) for tree in trees):
        trees = [replace(tree, functions=None) for tree in trees]
    return [Sentence(tree.words, tree=tree, columns=Columns(xpos=tree.pos)) for tree in trees]


def _renamed(tree: Tree, renames: Mapping[str, str]) -> Tree:
    """An empty new name removes the bracket."""
    if not renames:
        return tree
    phrases = [phrase._replace(label=renames.get(phrase.label, phrase.label)) for phrase in tree.phrases]
    stays = [bool(phrase.label) for phrase in phrases]
    return replace(tree, phrases=list(compress(phrases, stays)), functions=list(compress(tree.functions or (), stays)))


def _joined(earlier: Sentence, later: Sentence) -> Sentence:
    columns = Columns(*(first or second for first, second in zip(earlier.columns, later.columns, strict=True)))
    return replace(earlier, tree=earlier.tree or later.tree, arcs=earlier.arcs or later.arcs, columns=columns)
