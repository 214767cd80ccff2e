"""Segmenters learnt from made-up languages, and from real treebanks."""

import logging
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, product
from random import Random
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import iparse_cli
from iparse_cli.data.sentence import Sentence
from iparse_cli.segmenting.files import load_segmenter
from iparse_cli.segmenting.learnt_tokens import _best_cuts
from iparse_cli.segmenting.multiword import learn_multiwords
from iparse_cli.segmenting.training import learn_segmenter

LOG = logging.getLogger("test")
NOUNS = ["chat", "loup", "vélo", "pain", "mur", "roi", "lac", "four"]


def conllu(sentences, *, space_after=True):
    """From sentences in which | divides tokens that touch, _ is a space inside a word, and aux=à+les is a range."""
    lines = []
    for sentence in sentences:
        tokens = [
            (*token.replace("_", " ").partition("=")[::2], at < chunk.count("|"))
            for chunk in sentence.split()
            for at, token in enumerate(chunk.split("|"))
        ]
        lines.append("# text = " + "".join(form + " " * (not touches) for form, _, touches in tokens).strip())
        count = 0
        for form, expansion, touches in tokens:
            misc = "SpaceAfter=No" if touches and space_after else "_"
            words = (expansion or form).split("+")
            if expansion:
                lines.append("\t".join([f"{count + 1}-{count + len(words)}", form, *"_" * 7, misc]))
            for word in words:
                count += 1
                lines.append("\t".join([str(count), word, *"_" * 7, "_" if expansion else misc]))
        lines.append("")
    return list(iparse_cli.read(text="\n".join(lines) + "\n", format="conllu"))


def french(count=150):
    random = Random(0)
    patterns = [
        "L'|ami va aux=à+les {}|.",
        "M. Li voit des {}|, dit|-il|.",
        "Il parle des=de+les {} (|2,5|)|!",
        "Le {} a {}_000 ans|.",
        "On dit {0}que={0}+que ici|?",
    ]
    return [random.choice(patterns).format(random.choice(NOUNS), random.randrange(10, 99)) for _ in range(count)]


def learn(sentences, folder):
    for name, content in learn_segmenter(sentences, LOG).items():
        (folder / name).write_bytes(content)
    return load_segmenter(folder)


def split(segmenter, text):
    return ["|".join(segment.words) for segment in segmenter.sentences(text)]


@pytest.fixture(scope="module")
def segmenter(tmp_path_factory):
    return learn(conllu(french()), tmp_path_factory.mktemp("french"))


def test_tokens_sentences_and_words(segmenter):
    assert not segmenter.is_english
    assert split(
        segmenter, "L’ami va aux prés. M. Li voit des prés, dit-il. Il parle des prés! Le roi a 57 000 ans."
    ) == [
        "L’|ami|va|à|les|prés|.",
        "M.|Li|voit|des|prés|,|dit|-il|.",
        "Il|parle|de|les|prés|!",
        "Le|roi|a|57 000|ans|.",
    ]


def test_the_words_of_a_token_share_its_place(segmenter):
    assert segmenter.words("Aux Amique") == (["À", "les", "Ami", "que"], [(0, 3), (0, 3), (4, 10), (4, 10)])


def test_layout_and_addresses_need_no_examples(segmenter):
    text = "# Le lac\n* Le vé-\n   lo\n* voir https://example.org/a-b?c=1, ici"
    assert split(segmenter, text) == ["#|Le|lac", "*|Le|vélo", "*|voir|https://example.org/a-b?c=1|,|ici"]


@given(st.text(st.sampled_from("Lab'.,-é5 \xa0字😀\u200d"), max_size=20))
def test_words_keep_the_users_characters(segmenter, text):
    decomposed = normalize("NFD", text)
    words, offsets = segmenter.words(decomposed)
    assert "".join("".join(words).split()) == "".join(decomposed.split())
    assert [decomposed[start:end].split() for start, end in offsets] == [word.split() for word in words]
    assert [normalize("NFC", word) for word in words] == segmenter.words(text).words


def test_a_segmenter_can_be_pickled_and_shared(segmenter):
    texts = [f"L'ami{number} va aux lacs ({number}). Il dit-il?" for number in range(200)]
    copy = pickle.loads(pickle.dumps(segmenter))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda text: split(copy, text), texts)) == [split(segmenter, text) for text in texts]


def test_training_is_repeatable_and_text_may_stand_in_for_space_after():
    assert learn_segmenter(conllu(french(40)), LOG) == learn_segmenter(conllu(french(40), space_after=False), LOG)


def test_a_script_without_spaces(tmp_path):
    random, words = Random(0), ["我们", "看", "大学生", "的", "北京", "书", "喜欢"]
    segmenter = learn(conllu("|".join([*random.choices(words, k=6), "。"]) for _ in range(80)), tmp_path)
    assert split(segmenter, "我们喜欢北\n京的书。大学生看书。") == ["我们|喜欢|北京|的|书|。", "大学生|看|书|。"]


@pytest.mark.parametrize("stop", [["."], []])
def test_a_treebank_with_no_spacing(tmp_path, caplog, stop):
    with caplog.at_level(logging.INFO):
        segmenter = learn([Sentence(["Le", noun, "dort", *stop]) for noun in NOUNS * 5], tmp_path)
    assert "no spacing information" in caplog.text
    assert split(segmenter, "Le demi-roi (2,5) dort. Le lac dort.") == ["Le|demi-roi|(|2,5|)|dort|.", "Le|lac|dort|."]


def test_a_rare_stop_does_not_overrule_a_treebank_without_stops(tmp_path):
    segmenter = learn([Sentence(["Le", noun, "dort"]) for noun in NOUNS * 5], tmp_path)
    assert split(segmenter, "Le lac dort " * 40 + "etc.")[:3] == ["Le|lac|dort"] * 3


def test_english_keeps_its_token_rules(tmp_path):
    segmenter = learn(conllu(["The well-known dog is in the house|.", "It is not|."] * 10), tmp_path)
    assert segmenter.is_english
    assert split(segmenter, "The well-known dog isn't. It is.") == ["The|well|-|known|dog|is|n't|.", "It|is|."]


def test_one_word_is_enough_to_train_on(tmp_path):
    assert split(learn([Sentence(["Hola"])], tmp_path), "Hola, tú.") == ["Hola|,|tú|."]


@given(st.lists(st.lists(st.integers(-9, 9), min_size=4, max_size=4), min_size=1, max_size=6))
def test_the_cuts_are_the_best_of_all(scores):
    def total(is_cut):
        return sum(score[2 * before + after] for score, (before, after) in zip(scores, pairwise(is_cut), strict=True))

    cuts = _best_cuts(scores)
    best = max(total([1, *inner, 1]) for inner in product([0, 1], repeat=len(scores) - 1))
    assert total([at in cuts for at in range(len(scores) + 1)]) == best


def test_real_french(shared, tmp_path):
    segmenter = learn(iparse_cli.read(shared / "treebanks/ud-fr-sequoia/dev.conllu"), tmp_path)
    assert split(segmenter, "« L’homme va au marché. » Il n'y reste pas.") == [
        "«|L’|homme|va|à|le|marché|.|»",
        "Il|n'|y|reste|pas|.",
    ]


def test_prefixes_come_off_new_tokens_but_not_known_words():
    seen = [(f"wa{noun}", ["wa", noun]) for noun in NOUNS[1:]] + [(word, [word]) for word in [*NOUNS, "ter", "water"]]
    multiwords = learn_multiwords(seen)
    assert multiwords.words_of("Wachat") == ["Wa", "chat"]
    assert multiwords.words_of("water") is None
