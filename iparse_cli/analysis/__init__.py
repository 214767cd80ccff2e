"""The analyses of the parsing literature."""
