import gzip
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import read

from iparse_cli.data.escapes import plain_spelling
from iparse_cli.errors import DataError
from iparse_cli.formats.plain_text import sentence_from_text
from iparse_cli.formats.reading import read_sentences

TEXT = st.text(st.sampled_from("ab N't.’,-\"(5$\t\xa0é\u0301"), max_size=25)


@pytest.mark.parametrize(
    "tokens",
    [
        "I ca|n't|, wo|n't|, can|not|.",
        "Dr. Li|’s well|-|known e-mail|: a@b.org",
        "“|$|1,200.50|” (|5|%|) in the U.S.",
        "See https://example.org/a?b=1|, ok|?! :)",
        "the sailors|' tenant(s) wait|...",
    ],
)
def test_penn_conventions(tokens):
    assert sentence_from_text(tokens.replace("|", "")).words == tokens.replace("|", " ").split()


@given(TEXT)
def test_tokens_cover_the_users_characters(text):
    sentence = sentence_from_text(text)
    assert [text[start:end] for start, end in sentence.offsets] == sentence.words
    assert "".join(sentence.words) == "".join(text.split())


@given(TEXT, TEXT)
def test_later_text_never_changes_earlier_tokens(prefix, rest):
    words = sentence_from_text(prefix).words
    assert sentence_from_text(f"{prefix} {rest}").words[: len(words)] == words


def seen_by_models(text):
    return list(map(plain_spelling, sentence_from_text(text).words))


@given(st.text(st.sampled_from("ab N't.#@-éÉñ≠한が"), max_size=25))
def test_decomposed_accents_change_nothing_but_the_users_characters(text):
    decomposed = normalize("NFD", text)
    assert seen_by_models(decomposed) == seen_by_models(text)
    assert "".join(sentence_from_text(decomposed).words) == decomposed.replace(" ", "")


@pytest.mark.parametrize("mark", "\u00ad\u200b\u200e\u202a\u2060\u2069\ufeff")
def test_invisible_marks_change_nothing(mark):
    text = "Dr. Li didn't go. He sat."
    for at in range(len(text) + 1):
        marked = text[:at] + mark + text[at:]
        assert seen_by_models(marked) == seen_by_models(text)
        assert [len(sentence.words) for sentence in read(marked, "text")] == [6, 3]


@pytest.mark.parametrize("word", ["हिन्दी", "ภาษาไทย", "မြန်မာ", "ខ្មែរ", "שָׁלוֹם", "می\u200cخواهم"])
def test_marks_stay_with_their_letters(word):
    assert sentence_from_text(f"{word}!").words == [word, "!"]


def test_a_book_on_one_line_is_split_like_a_page():
    page = ['Dr. Li said, "Go home!"', "We went to the U.S. by boat."]
    assert [sentence.text for sentence in read(" ".join(page * 4000), "text")] == page * 4000


def test_prose_is_split_into_sentences():
    text = 'Dr. Li left at 5 p.m. She said, "Go home!" We\nwent. "Why?" he asked.\n\nA heading\n\nSee No. 5 now.'
    assert [(sentence.line, sentence.text) for sentence in read(text, "text")] == [
        (1, "Dr. Li left at 5 p.m."),
        (1, 'She said, "Go home!"'),
        (1, "We went."),
        (2, '"Why?" he asked.'),
        (4, "A heading"),
        (6, "See No. 5 now."),
    ]


def test_only_line_feeds_end_lines():
    assert [sentence.words for sentence in read("a\u2028b\x0cc\r\nd", "lines")] == [["a", "b", "c"], ["d"]]
    assert read("a\xa0b c", "tokens")[0].words == ["a\xa0b", "c"]


def test_a_file_with_only_carriage_returns_is_refused():
    with pytest.raises(DataError, match="CR alone"):
        read("One.\rTwo.\r", "lines")


def test_bad_bytes_name_their_line_and_the_option(tmp_path):
    path = tmp_path / "latin.txt.gz"
    path.write_bytes(gzip.compress("fine\ncafé\n".encode("latin-1")))
    with pytest.raises(DataError, match=r"latin.txt.gz:2: .*--encoding"):
        list(read_sentences([path]))
    assert [sentence.words for sentence in read_sentences([path], encoding="latin-1")] == [["fine"], ["café"]]


@pytest.mark.parametrize(
    ("text", "option"),
    [
        *((text, "ptb") for text in ("(TOP (S (NP (NN a))))", "( (S\n (NN a)))", "(S\n (NN a))", "(\n(NN a))")),
        *((text, "ptb") for text in ("((NN a))", "(NP (DT a)\n (NN b))", "(sentence (sn (n a)))", "% c\n( (. .) )")),
        ("# c\n1\ta\t_\t_\t_\t_\t0\t_\t_\t_", "conllu"),
    ],
)
def test_a_treebank_is_not_taken_for_words(tmp_path, text, option):
    (tmp_path / "in.txt").write_text(text)
    with pytest.raises(DataError, match=f"--input {option}"):
        list(read_sentences([tmp_path / "in.txt"]))


@pytest.mark.parametrize(
    "text",
    [
        "(See below.)",
        "(AP) Rain fell (again).",
        "(a) (b) and (c)",
        "((laughs)) yes",
        "((laughs))",
        "((laughs loudly))",
        "((LAUGHS))",
        "(( ))",
        "(((ugh)))",
        "(see (a) below)",
        "(A (very good) idea)",
    ],
)
def test_words_in_brackets_are_not_taken_for_a_treebank(tmp_path, text):
    (tmp_path / "in.txt").write_text(text)
    assert [sentence.text for sentence in read_sentences([tmp_path / "in.txt"])] == [text]
