"""Universal Dependencies to Penn-style phrase structure."""
