"""Threads: the `- [ ]` lines of notes."""
