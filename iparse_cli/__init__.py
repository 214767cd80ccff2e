"""Syntactic parsing."""
