"""What is happening now: scenes, turns, the table, the roster and what people say."""
