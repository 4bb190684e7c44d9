// The feed as a story that reads downward.
