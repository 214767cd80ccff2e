"""Exact search for the best structure under given scores."""
