"""Finding constructions in trees, by Tregex and Semgrex patterns."""
