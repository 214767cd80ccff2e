"""The file formats: one module for each, over plain line input and output."""
