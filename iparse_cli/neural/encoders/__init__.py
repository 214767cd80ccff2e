"""The ways of turning words into vectors: each is a splitter, which numbers the words, and a network."""
