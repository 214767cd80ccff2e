"""Transition-based dependency parsers. Many sentences step together; numba does each step, and torch only trains."""
