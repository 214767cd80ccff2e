"""Converting between phrase structure and dependencies, by rule and without torch."""
