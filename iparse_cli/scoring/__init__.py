"""Scores of predicted trees against gold trees."""
