"""Secrets that a GM has revealed, and to whom. `story.revealing` tells them."""
