"""The bundled models and the training recipes."""
