"""Lemmas and features, for every kind of model. Nothing here needs torch, numba or even numpy."""

from iparse_cli.morphology.model import FEATURES_FILE, LEMMAS_FILE, Morphology, learn_morphology, load_morphology

__all__ = ["FEATURES_FILE", "LEMMAS_FILE", "Morphology", "learn_morphology", "load_morphology"]
