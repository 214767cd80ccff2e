"""Finding the sentences and words of raw text."""
