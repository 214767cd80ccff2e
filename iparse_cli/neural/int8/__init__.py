"""Running a network in 8-bit integers. Rounding is part of the model, so every processor computes the same."""
