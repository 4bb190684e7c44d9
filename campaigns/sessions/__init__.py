"""Finding game sessions in the log, and dating them."""
