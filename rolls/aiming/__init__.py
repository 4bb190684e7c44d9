"""Rolls that are aimed at a character, what their success does, and help."""
