"""Notes and handouts."""
