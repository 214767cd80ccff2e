"""The token rules, the bundled splitter, and layout."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import iparse_cli
from iparse_cli.data.framing import with_frames
from iparse_cli.segmenting.english_tokens import tokenise
from iparse_cli.segmenting.files import CONVENTIONS_FILE, WEIGHTS_FILE, load_segmenter
from iparse_cli.segmenting.segmenter import EnglishRules, Segment
from iparse_cli.storage.model_folder import BUNDLED_MODELS, bundled_names

ENGLISH = load_segmenter(BUNDLED_MODELS / "en-transition")


def read(text):
    return list(iparse_cli.read(text=text, format="text", segmenter=ENGLISH))


def test_the_bundled_models_share_one_splitter():
    for name in (CONVENTIONS_FILE, WEIGHTS_FILE):
        assert len({(BUNDLED_MODELS / model / name).read_bytes() for model in bundled_names()}) == 1


def test_a_model_without_a_segmenter_keeps_the_rules(tmp_path):
    segmenter = load_segmenter(tmp_path)
    assert isinstance(segmenter, EnglishRules)
    assert [segment.words for segment in segmenter.sentences("* one\n* two")] == [["*", "one", "*", "two"]]


@pytest.mark.parametrize(
    "tokens",
    [
        "C++|, C#|, F#|, g++ or Notepad++ or C++17|.",
        "(|.NET|) and ASP.NET|.",
        "a|+|b i++|; #tag",
        "(|https://example.org/a_(b)?x=1|)|, www.example.org/Ely_(city,_UK)|.",
        "[|it|]|(|https://example.org/a|)",
        "under 4(b)(ii)|, or 12.3(a)|.",
        "Symphony No. 5 and No.|6",
        "No|. She said No|.",
        "x² rose|.|12",
        "Open (|API.pdf|) or my-notes.TXT|, a .doc on SHOP.com or well-read.org/a/b|.",
        "<|mailto:ann@example.org|> Lee@HQ and @ann",
        "I|m sure that|s why you|re here|, i|ve a|lot|, du|n|no|, wo|nt go out|ta there",
        "the HES unit|, IM and its thatsway|, hes@example.org",
        "I can|not|.|The wan|na|-|be is im|-|possible",
        "mama|`s do|n´t and the 1960's",
        "$|65|k or $|4.7|b in 20|mins|, but 4G|, 3M and a 401k",
        "+44 713/345-7942|, 77415-0027",
        "in the U.S.|. at Acme Inc.|. on Wed. or etc|...",
        "Thanks|:-) ^_^ so|?!. a|+++ $$$ -> and|/|or n/a",
        "a short|- or mid- term th- thing",
    ],
)
def test_tokens(tokens):
    text = tokens.replace("|", "")
    assert Segment.of(text, tokenise(text)).words == tokens.replace("|", " ").split()


def test_in_prose_the_next_word_may_show_that_its_is_two():
    (sentence,) = read("Its a shame that its not in its in-tray, with its bits in a heap")
    assert " ".join(sentence.words) == "It s a shame that it s not in its in - tray , with its bits in a heap"


def test_words_typed_as_one_are_a_multiword_token():
    (sentence,) = with_frames(read("Im sure thats 5m, dunno"))
    assert [row[:2] for row in sentence.table.rows if "-" in row[0]] == [
        ["1-2", "Im"],
        ["4-5", "thats"],
        ["9-11", "dunno"],
    ]


@given(st.lists(st.sampled_from(["No.", "its", "5", "for", "said", "C++", "."]), max_size=6), st.integers(0, 6))
def test_no_later_word_changes_a_token(chunks, count):
    early = tokenise(" ".join(chunks[:count]))
    assert tokenise(" ".join(chunks))[: len(early)] == early


CASES = {
    "numbered-list": "Before you leave:/1. Close the windows./2. Water the ferns./3. Lock the gate.",
    "bullet-list": "The old van has three faults:/* The heater blows cold air/* The side door sticks in wet weather"
    "/* The radio has no aerial",
    "no-space-after-stop": "The parcel came late./The box was wet./I want a refund.",
    "footnote-after-stop": "The bridge opened in 1932.[4]/It carries two railway lines.[5][6]/The tolls ended later.",
    "spaced-ellipsis": "He waited . . . and then he left./The door stayed open.",
}


@pytest.mark.parametrize("name", CASES)
def test_sentences_of_the_cases(cases, name):
    text = (cases / f"text/{name}.txt").read_text()
    assert [" ".join(sentence.text.split()) for sentence in read(text)] == CASES[name].split("/")


def test_words_of_the_cases(cases):
    def words(name):
        return [" ".join(sentence.words) for sentence in read((cases / f"text/{name}.txt").read_text())]

    assert words("symbol-names") == ["She writes C++ and C# at work ."]
    assert words("markdown") == [
        "Wash the cups .",
        "See https://example.com/a_(b)?x=1&y=2 for No. 5 .",
        "# A heading",
        "The text under it is international in scope .",
        "A quoted reply goes on here .",
    ]


def test_sentences_keep_their_place_in_the_document(cases):
    sentences = read((cases / "text/document-offsets.txt").read_text())
    assert [sentence.origin.start for sentence in sentences] == [0, 20, 33, 52]
    assert [sentence.origin.paragraph for sentence in sentences] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "marked",
    [
        # Prose.
        'Dr. Li left at 5 p.m. ¦She said, "Go home!" ¦“Why?” Tom asked. ¦No. 6 is shut.',
        "The data are in Table 2. ¦The rest is lost. ¦Apple Inc. shares rose.",
        "It failed!¦Why?¦Prices rose 5%.¦We paid example.com for it.",
        'It shut.¹ ¦Few came.[citation needed] ¦They said "no."[12] ¦It rained.3,4 ¦Li et al. [3] agree.',
        "It was the third (and last) Kurosawa film to top the list on History.SE this year.",
        "It was late . . . . ¦The door shut.",
        # Lists and headings.
        "You need\n¦- milk\n¦- fresh\n  eggs\n¦Then go home.",
        "¦a) the first\n¦b) the second",
        "Steps\n¦(1) Open it. ¦Look inside.\n¦(2) Shut it",
        "•one\n¦•two\n   ¦◦ three",
        "text\n¦## 2. Methods. Part one\n¦more text",
        "Title\n¦=====\n¦text here\n¦| a | b |\n¦| c | d |",
        "Introduction\n¦The parser reads each of the words in turn and gives every one a tag.",
        "Shopping\n¦- milk",
        "¦Step 1: open it\n¦Step 2: shut it",
        "1 - open it\n¦2 - shut it",
        "-milk\n¦-eggs",
        "Some of the later steps\n¦5. open it\n¦6. shut it",
        "a | b\n¦--- | ---\n¦c | d\n¦e | f",
        "It is here. ¦*It works.* ¦See it.",
        # Code.
        "```\n¦a\n\n¦b\n¦c\n\n¦~~~\n¦d\n¦e\n¦```\n¦and then\nwait",
        "Title here\n¦~~~~~~~~~~\n¦The text is\nwrapped.",
        "First\n¦~~~~~\n¦The text is\nwrapped.\n¦Second\n¦~~~~~~",
        "Run\n¦```sh\n¦make all. Now\n¦make test\n¦```\n¦and wait",
        "~~~\n¦one\n\n¦two\n¦three\n¦~~~",
        # Mail and transcripts.
        "Subject: The parcel came late." + " ¦The box was wet." * 12,
        "From: Ann Lee <ann@example.org>\n¦To: Bob\n¦Subject: Lunch on\n  friday\n¦Date: 3 May\n¦the place is shut",
        "Bob wrote:\n> ¦are you free on\n> Friday\n>\n> ¦or not\n> > ¦maybe\n¦yes I am",
        "Ann: are you\nthere\n¦Bob: yes",
        "Bob wrote:\n>¦we go at\n>5 today",
        # Wrapping that only looks like layout.
        "The plan was made by John\nF. Kennedy and later by George\nW. Bush.",
        "- The price of the thing went up to\n  25. ¦Then it fell.\n¦- Next",
        "I spoke with\nJohn Smith about it on page\n12. ¦Then we left.",
        "The dose was small, though well\n- as we said - above the limit of\n>5 mg.",
    ],
)
def test_layout(marked):
    """Each ¦ stands before a sentence."""
    text = marked.replace("¦", "")
    parts = marked.split("¦")
    expected = sorted({0, *(len("".join(parts[:count])) for count in range(len(parts)))})
    assert [sentence.origin.start for sentence in read(text)] == expected


@pytest.mark.parametrize(
    ("wrapped", "plain"),
    [
        ("a book-\n  shelf", "a bookshelf"),
        ("> inter\u00ad\n> national", "international"),
        ("well-\nknown", "well-known"),
        ("Anglo-\nSaxon in 1990-\n1995", "Anglo-Saxon in 1990-1995"),
        ("mother-in-\nlaw", "mother-in-law"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("first-\nto third-year", "first- to third-year"),
        ("the col-\nor of a pho-\nto", "the color of a photo"),
        ("self-\nevident", "self-evident"),
        ("under-\nground", "underground"),
        ("re\u0301sume\u0301-\nes", "re\u0301sume\u0301es"),
        ("www.my-\nshop.com", "www.my-shop.com"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(wrapped, plain):
    assert [segment.words for segment in ENGLISH.sentences(wrapped)] == [ENGLISH.words(plain).words]


@given(st.lists(st.sampled_from([*"aB1.>*#-\n\n  «»字\u200b", "```", "[1]", ". . .", "To: ", "-\n"]), max_size=14))
def test_only_layout_is_left_out_of_the_words(pieces):
    text, end, kept = "".join(pieces), 0, ""
    for words, offsets in ENGLISH.sentences(text):
        assert words
        for word, (start, stop) in zip(words, offsets, strict=True):
            assert end <= start < stop and (text[start:stop] == word or "\n" in text[start:stop])
            kept, end = kept + word, stop
    layout = str.maketrans("", "", "\n >-\u200b")
    assert kept.translate(layout) == text.translate(layout)
