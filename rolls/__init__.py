"""Playing: rolls, calls, contests, fumble marks, the feed, history and luck."""
