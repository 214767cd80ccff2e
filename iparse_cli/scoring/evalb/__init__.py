"""Scoring exactly as EVALB (Sekine & Collins) does, quirks included, for comparison with published work."""
