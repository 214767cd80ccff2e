"""Reading the training files: first those that people annotated, and then any that a model labelled."""

from sys import intern

from iparse_cli.data.dependencies import tree_fault
from iparse_cli.data.sentence import MAX_WORDS, Sentence
from iparse_cli.data.words import Arcs, Columns
from iparse_cli.storage.training_run import TrainingRun, log
from iparse_cli.transition.config import DataConfig
from iparse_cli.transition.training.corpus import tags_of

Treebanks = list[list[Sentence]]


def unusable(sentence: Sentence) -> str | None:
    return f"over {MAX_WORDS:,} words" if len(sentence.words) > MAX_WORDS else tree_fault(sentence)


def read_training_data(run: TrainingRun, config: DataConfig) -> tuple[Treebanks, Treebanks]:
    """The annotated treebanks whole, and of the model-labelled ones only what the tagger and parser need."""
    count = len(run.train) - config.model_labelled
    annotated = [run.read(treebank, unusable) for treebank in run.train[:count]]
    if not config.model_labelled:
        return annotated, []
    tags = {tag for treebank in annotated for sentence in treebank for tag in tags_of(sentence)}
    labelled = []
    for treebank in run.train[count:]:
        sentences = run.read(treebank, unusable, _slim)
        # A pair of tags that people never wrote is the model's mistake, and would slow the tagger at every word.
        labelled.append([sentence for sentence in sentences if tags.issuperset(tags_of(sentence))])
        log.info(f"{treebank}: {len(sentences) - len(labelled[-1]):,} trees left out for tags that only a model gave")
    return annotated, labelled


def _slim(sentence: Sentence) -> Sentence:
    _, upos, xpos, _ = sentence.columns.filled(len(sentence.words))
    arcs = sentence.arcs and Arcs(sentence.arcs.heads, _interned(sentence.arcs.relations))
    return Sentence(_interned(sentence.words), columns=Columns(upos=_interned(upos), xpos=_interned(xpos)), arcs=arcs)


def _interned(values: list[str]) -> list[str]:
    return list(map(intern, values))
