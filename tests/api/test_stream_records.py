"""The ``--stream`` protocol, apart from any model."""

from types import SimpleNamespace

from iparse_cli.api.streaming import read_tokens, stream_records
from iparse_cli.data.sentence import Sentence
from iparse_cli.data.words import Arcs
from iparse_cli.errors import stop
from iparse_cli.formats.token_stream import LineEnd, Token
from iparse_cli.segmenting.segmenter import Segment


def test_each_word_comes_with_its_provisional_head_and_all_the_revised_ones():
    arcs = {"Otters": Arcs([0], ["nsubj"]), "swim": Arcs([2, 0], ["nsubj", "root"])}
    stream = SimpleNamespace(
        push=lambda word: SimpleNamespace(word=word, tag=1, tree=None, arcs=arcs[word]),
        end=lambda: Sentence(list(arcs), arcs=arcs["swim"]),
    )
    tokens = [Token("Otters", 0, 6), Token("swim", 7, 11), LineEnd(False)]
    first, second, final = stream_records(stream, tokens, trees=True)
    assert (first["head"], first["deprel"], second["deprel"]) == (0, "nsubj", "root")
    assert second["heads"] == final["heads"] == [2, 0]


def test_a_model_for_another_language_splits_its_own_tokens(tmp_path):
    by_letter = SimpleNamespace(
        is_english=False, words=lambda text: Segment.of(text, [(at, at + 1) for at in range(len(text))])
    )
    (path := tmp_path / "text").write_text("a bc\n")
    tokens = [Token("a", 0, 1), Token("b", 2, 3), Token("c", 3, 4), LineEnd(False)]
    assert list(read_tokens([path], None, "utf-8", stop, 10, by_letter)) == tokens
    assert len(list(read_tokens([path], "tokens", "utf-8", stop, 10, by_letter))) == 3
