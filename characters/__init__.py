"""Keeping and editing sheets."""
