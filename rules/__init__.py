"""The 2dX and d2 rules: immutable values and pure functions, with no randomness of their own."""
