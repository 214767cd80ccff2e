"""How English clitics are typed: patterns for the rules that split them off, and for those that join them again."""

# Keyboards without an apostrophe at hand give an accent in its place.
APOSTROPHE_OR_ACCENT = "['’`´]"
AFTER_APOSTROPHE = "(?:s|m|d|re|ve|ll)"
