"""Training the transition parsers and their tagger."""
