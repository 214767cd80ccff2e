"""English Penn-style trees to basic Universal Dependencies v2."""
