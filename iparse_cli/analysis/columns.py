"""The columns of ``measure``, for type checkers. docs/measures.md defines each."""

from typing import Literal, TypedDict

Unit = Literal["tokens", "words", "sentences", "documents"]


class Place(TypedDict, total=False):
    """Indices count from 1, and offsets from 0."""

    file: str
    line: int
    sentence: int
    word_index: int
    running_index: int
    word: str
    start: int
    end: int


class Row(Place, total=False):
    """A row of any table. It also has the fields of the user's own record."""

    token_index: int
    token: str
    token_count: int
    document: str
    document_index: int
    doc_start: int
    doc_end: int
    sentence_final: int

    prefix_tag: int
    prefix_surprisal: float
    prefix_entropy: float
    prefix_open: int
    prefix_new: int
    prefix_inserted: int
    prefix_retracted: int
    prefix_reanalysis: float
    tree_pos: str
    tree_top_down: int
    tree_bottom_up: int
    tree_left_corner: int
    tree_open: int
    tree_depth: int
    tree_yngve: int
    tree_frazier: float
    tree_clause_final: int
    dep_relation: str
    dep_length: int
    dep_integration: int
    dep_storage: int
    lm_surprisal: float

    punct_before: int
    punct_after: int
    punct_prefix_surprisal: float
    punct_prefix_new: int
    punct_prefix_inserted: int
    punct_prefix_retracted: int
    punct_prefix_reanalysis: float
    punct_tree_top_down: int
    punct_tree_bottom_up: int
    punct_tree_left_corner: int
    punct_tree_frazier: float
    punct_lm_surprisal: float

    text: str
    words: int
    sentences: int
    verb_phrases: int | None
    clauses: int | None
    t_units: int | None
    dependent_clauses: int | None
    complex_t_units: int | None
    coordinate_phrases: int | None
    complex_nominals: int | None
    MLS: float | None
    MLT: float | None
    MLC: float | None
    C_S: float | None
    VP_T: float | None
    C_T: float | None
    DC_C: float | None
    DC_T: float | None
    T_S: float | None
    CT_T: float | None
    CP_T: float | None
    CP_C: float | None
    CN_T: float | None
    CN_C: float | None
    mean_dep_length: float | None
    mean_depth: float | None
    max_depth: int | None
    mean_yngve: float | None
    mean_frazier: float | None
    mean_lm_surprisal: float | None
