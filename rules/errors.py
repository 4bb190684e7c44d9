class RulesError(ValueError):
    """Something the rules do not allow. The message is written for a player."""
