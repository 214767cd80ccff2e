import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import Arcs, Columns
from iparse_cli.morphology import FEATURES_FILE, LEMMAS_FILE, learn_morphology, load_morphology
from iparse_cli.morphology.edits import edit_between

NOUNS = ["otter", "crab", "heron", "shell", "stone", "river"]
VERBS = ["walk", "jump", "call", "land", "pull"]


def sentence(*rows):
    """From rows of form, lemma, UPOS, features, head and relation."""
    words, lemmas, upos, feats, heads, relations = map(list, zip(*map(str.split, rows), strict=True))
    return Sentence(words, columns=Columns(lemmas, upos, None, feats), arcs=Arcs(list(map(int, heads)), relations))


def clause(noun, number, verb):
    form = noun.title() + "s" * (number == "Plur")
    return sentence(f"{form} {noun} NOUN Number={number} 2 nsubj", f"{verb}ed {verb} VERB Number={number} 0 root")


def bare(gold, **changes):
    return replace(gold, **{"columns": Columns(upos=gold.columns.upos), **changes})


OF_COURSE = sentence("of of ADP ExtPos=ADV 3 advmod", "course course NOUN Number=Sing 1 fixed", "no no INTJ _ 0 root")
TREEBANK = [
    *(clause(noun, number, verb) for noun in NOUNS for number in ("Sing", "Plur") for verb in VERBS),
    sentence("Mice mouse NOUN Number=Plur 2 nsubj", "went go VERB Number=Plur 0 root"),
    sentence("Ann Ann PROPN Number=Sing 2 nsubj", "ran run VERB Number=Sing 0 root"),
    OF_COURSE,
]


@pytest.fixture
def learnt(tmp_path):
    def learn(sentences=TREEBANK, features=True, start=None):
        for name, content in learn_morphology(sentences, features, start).items():
            (tmp_path / name).write_bytes(content)
        return load_morphology(tmp_path)

    return learn


@given(st.text("abİß", max_size=9), st.text("abİß", max_size=9))
def test_an_edit_makes_its_lemma(form, lemma):
    assert edit_between(form, lemma).applied(form) == lemma


def test_an_edit_carries_over_to_another_stem():
    assert edit_between("gemacht", "machen").applied("gesagt") == "sagen"


def test_the_treebank_is_reproduced(learnt):
    assert learnt().annotate(list(map(bare, TREEBANK))) == TREEBANK


def test_new_words_are_lemmatised_and_verbs_agree_with_their_subjects(learnt):
    gold = [clause("badger", "Plur", "howl"), clause("badger", "Sing", "howl")]
    assert pickle.loads(pickle.dumps(learnt())).annotate(list(map(bare, gold))) == gold


def test_features_fit_the_part_of_speech(learnt):
    odd = sentence("Otters _ INTJ _ 0 root", "walked _ UNHEARD _ 1 dep")
    assert learnt().annotate([bare(odd)])[0].columns.feats == ["_", "_"]


def test_tags_from_another_tag_set_still_get_lemmas(learnt):
    odd = sentence("Badgers _ noun _ 2 nsubj", "went _ V _ 0 root")
    assert learnt().annotate([bare(odd)])[0].columns.lemmas == ["badger", "go"]


def test_given_values_are_kept(learnt):
    own = Columns(lemmas=["MINE", "_"], feats=["_", "Mine=Yes"])
    [result] = learnt().annotate([bare(TREEBANK[0], given=own)])
    assert (result.columns.lemmas, result.columns.feats) == (["MINE", "walk"], own.feats)


def test_a_word_typed_apart_is_marked_as_ud_asks(learnt):
    [result] = learnt().annotate([bare(sentence("crab _ NOUN _ 0 root", "shell _ NOUN _ 1 goeswith"))])
    assert (result.columns.lemmas, result.columns.feats) == (["crab", "_"], ["Number=Sing|Typo=Yes", "_"])


def test_sentences_with_no_tags_pass_through(learnt):
    untagged = [Sentence([]), Sentence(["Otters"])]
    assert learnt().annotate(untagged) == untagged


def test_only_what_is_asked_for_and_annotated_is_learnt(tmp_path):
    assert set(learn_morphology(TREEBANK, True)) == {LEMMAS_FILE, FEATURES_FILE}
    assert set(learn_morphology(TREEBANK, False)) == {LEMMAS_FILE}
    assert learn_morphology(list(map(bare, TREEBANK)), True) == {}
    assert load_morphology(tmp_path) is None


def test_a_treebank_without_features_does_not_unteach_them(learnt):
    converted = sentence("of _ ADP ExtPos=ADV 3 advmod", "course _ NOUN _ 1 fixed", "no _ INTJ _ 0 root")
    blank = [replace(gold, source="other") for gold in [converted, *map(bare, TREEBANK * 3)]]
    assert learnt(TREEBANK + blank).annotate(list(map(bare, TREEBANK))) == TREEBANK


def test_learning_on_keeps_what_was_known(learnt):
    more = [sentence("Geese goose NOUN Number=Plur 2 nsubj", "went wend VERB Number=Plur 0 root")]
    gold = [*more, OF_COURSE, clause("badger", "Plur", "howl")]
    assert learnt(more, start=learnt()).annotate(list(map(bare, gold))) == gold
