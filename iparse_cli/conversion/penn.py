"""Classes of Penn Treebank labels."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


NOUNS = words("NN NNS NNP NNPS")
NAMES = words("NNP NNPS")
ADJECTIVES = words("JJ JJR JJS")
ADVERBS = words("RB RBR RBS WRB")
FINITE_VERBS = words("VBD VBP VBZ MD")
VERBS = FINITE_VERBS | words("VB VBG VBN")
PREPOSITIONS = words("IN TO RP")
PUNCTUATION = words(". , : `` '' -LRB- -RRB- HYPH NFP")

NEGATIONS = words("not n't nt")

UPOS_OF_TAG = {
    tag: upos
    for upos, tags in {
        "ADJ": "JJ JJR JJS AFX",
        "ADP": "IN RP",
        "ADV": "RB RBR RBS WRB",
        "AUX": "MD",
        "CCONJ": "CC",
        "DET": "DT PDT WDT",
        "INTJ": "UH",
        "NOUN": "NN NNS",
        "NUM": "CD LS",
        "PART": "POS TO",
        "PRON": "EX PRP PRP$ WP WP$",
        "PROPN": "NNP NNPS ADD",
        "PUNCT": " ".join(PUNCTUATION),
        "SYM": "SYM $ #",
        "VERB": "VB VBD VBG VBN VBP VBZ",
        "X": "FW GW XX CODE SU",
    }.items()
    for tag in tags.split()
}

SENTENCES = words("S SQ SINV SBARQ")
CLAUSES = SENTENCES | words("SBAR RRC")
NOUN_PHRASES = words("NP NML NX WHNP NAC")
PHRASES = (
    CLAUSES
    | NOUN_PHRASES
    | words("VP PP WHPP ADJP WHADJP ADVP WHADVP QP PRT PRN INTJ CONJP UCP FRAG LST X XXX EDITED META")
    | words("REF EQUA TITLE HEADING CAPTION CIT IP RS")
)
