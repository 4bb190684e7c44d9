// Find anything.
