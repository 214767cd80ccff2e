"""The Python API, which joins files, parsers and scorers."""
