"""Reading the training and dev files, and joining those that annotate the same sentences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from sys import intern

from iparse_cli.data.dependencies import tree_fault
from iparse_cli.data.escapes import plain_spelling
from iparse_cli.data.normalise import with_functions_apart
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.tree import Tree
from iparse_cli.data.words import UNSET, Arcs, Columns
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.storage.treebanks import Treebank

MAX_TRAINING_WORDS = 500
# Model-labelled files come last and are large, and a segmenter or a lemmatiser has little to learn from them.
_MOST_WORDS_KEPT_WHOLE = 500_000


class TreebankReader:
    def __init__(self, run: TrainingRun, renames: Mapping[str, str]) -> None:
        self._run, self._renames = run, renames
        self.first_conllu: list[Sentence] = []
        """The first sentences of the CoNLL-U files, as they were read. Of the rest only the annotation is kept."""
        self._words_kept = 0

    def read(self, treebanks: Sequence[Treebank]) -> list[list[Sentence]]:
        """Each one's sentences. One with brackets in one file and dependencies in another stays with the earlier."""
        files = [_with_blanks_understood(self._run.read(treebank, _unusable, self._slim)) for treebank in treebanks]
        if len({sentences[0].tree is None for sentences in files}) == 1:
            return files
        lacking: dict[tuple[bool, str], list[tuple[list[Sentence], int]]] = defaultdict(list)
        kept: list[list[Sentence]] = [[] for _ in files]
        for treebank, sentences, own in zip(treebanks, files, kept, strict=True):
            for sentence in sentences:
                words = " ".join(map(plain_spelling, sentence.words))
                if waiting := lacking.get((not sentence.tree, words)):
                    earlier, index = waiting.pop(0)
                    earlier[index] = _joined(earlier[index], sentence)
                else:
                    lacking[bool(sentence.tree), words].append((own, len(own)))
                    own.append(sentence)
            if count := len(sentences) - len(own):
                log.info(f"{treebank}: {count:,} trees joined to the same sentences of earlier files")
        return kept

    def _slim(self, sentence: Sentence) -> Sentence:
        if sentence.tree:
            tree = _renamed(with_functions_apart(sentence.tree), self._renames)
            return Sentence(tree.words, tree=tree, columns=Columns(xpos=tree.pos))
        if self._words_kept < _MOST_WORDS_KEPT_WHOLE:
            self._words_kept += len(sentence.words)
            self.first_conllu.append(sentence)
        heads, relations = sentence.arcs or ([], [])
        columns = Columns(None, *(column and _shared(column) for column in sentence.columns[1:]))
        return Sentence(_shared(sentence.words), columns=columns, arcs=Arcs(heads, _shared(relations)))


def _shared(strings: list[str]) -> list[str]:
    return list(map(intern, strings))


def _unusable(sentence: Sentence) -> str | None:
    if len(sentence.words) > MAX_TRAINING_WORDS:
        return f"over {MAX_TRAINING_WORDS} words"
    return None if sentence.tree else tree_fault(sentence)


def _with_blanks_understood(sentences: list[Sentence]) -> list[Sentence]:
    """To have no features or function tags says something only in a treebank that marks them."""
    has_features = any(sentence.columns.feats for sentence in sentences)
    has_functions = any(any(sentence.tree.functions or ()) for sentence in sentences if sentence.tree)
    for sentence in sentences:
        if sentence.tree and not has_functions:
            sentence.tree.functions = None
        elif has_features and not sentence.columns.feats:
            sentence.columns = sentence.columns._replace(feats=[UNSET] * len(sentence.words))
    return sentences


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
