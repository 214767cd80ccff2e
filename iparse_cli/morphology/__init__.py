"""Lemmas and features, for every kind of model. Nothing here needs torch."""
