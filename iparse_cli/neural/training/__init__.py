"""Training the neural parsers."""
