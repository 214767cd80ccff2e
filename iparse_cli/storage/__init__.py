"""Model folders, recipes and training runs on disk, for every kind of parser."""
