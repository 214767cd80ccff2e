"""What Universal Dependencies says of its relations, for every kind of parser to obey."""

HEAD_FIRST = ("appos", "conj", "fixed", "flat", "goeswith")
SUBJECTS = ("nsubj", "csubj")
NEEDS_UPOS = {
    "aux": {"AUX"},
    "cop": {"AUX", "PRON", "DET", "SYM"},
    "det": {"DET", "PRON"},
    "expl": {"PRON", "DET", "PART"},
    "nummod": {"NUM", "NOUN", "SYM"},
    "advmod": {"ADV", "ADJ", "CCONJ", "DET", "PART", "SYM"},
    "punct": {"PUNCT"},
    "goeswith": {"X"},
}
"""For a relation, the parts of speech that its dependent may have."""
