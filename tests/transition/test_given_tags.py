import pytest

WORDS = ["The", "otters", "cracked", "two", "shells", "on", "a", "stone", "."]
UPOS = ["DET", "NOUN", "VERB", "NUM", "NOUN", "ADP", "DET", "NOUN", "PUNCT"]
COARSE = ["D", "N", "V", "M", "N", "P", "D", "N", "Z"]
BLANK = ["_"] * len(WORDS)


def parse(iparse, upos, xpos):
    rows = enumerate(zip(WORDS, upos, xpos, strict=True), 1)
    text = "".join(f"{number}\t{word}\t_\t{u}\t{x}\t_\t_\t_\t_\t_\n" for number, (word, u, x) in rows) + "\n"
    result = iparse("parse", "--model", "en-transition", "--input", "conllu", stdin=text * 2)
    rows = [line.split("\t") for line in result.stdout.splitlines() if "\t" in line][: len(WORDS)]
    return list(map(list, zip(*rows, strict=True))), result.stderr


@pytest.mark.parametrize(("upos", "xpos"), [(list(map(str.lower, UPOS)), BLANK), (COARSE, COARSE), (BLANK, COARSE)])
def test_unknown_tags_are_kept_but_not_parsed_from(iparse, upos, xpos):
    expected, silence = parse(iparse, BLANK, BLANK)
    for column, given in ((3, upos), (4, xpos)):
        if given != BLANK:
            expected[column] = given
    columns, message = parse(iparse, upos, xpos)
    assert columns == expected
    assert not silence and message.count("does not know some given tags") == 1


def test_known_tags_are_parsed_from_in_silence(iparse):
    upos = ["DET", "NOUN", "ADJ", *UPOS[3:]]
    columns, message = parse(iparse, upos, BLANK)
    assert columns[3] == upos and columns[4][2] == "JJ" and not message
