"""What `characters` sends to the rooms above, inside the transaction that makes the change.

Each receiver is connected in its room's `apps.py`.
"""

from django.dispatch import Signal

# Sent with `pen` and `character`, after the entry that hides or retires the character.
# `rolls` stops waiting for the character's answers, and `scenes` moves the turn on if it was theirs.
left_play = Signal()

# Sent with `pen` and `character`, after the entry that shows a character who was hidden.
# `scenes` gives the table's turn to an NPC that is shown during its hidden turn.
entered_play = Signal()

# Sent with `pen` and `character`, after the entry that makes a player's character.
# `scenes` puts them in the live scene, if that player has nobody there.
joined_party = Signal()

# Sent with `pen`, `character` and `shown`, as a GM chooses how much of an extra to show, before it changes.
# `scenes` drops what was planned for the extra's entrance.
showing_chosen = Signal()

# Sent with `pen` and `character`, after any change to the character's trackers has been logged.
# `scenes` marks them hurt or down in the live scene.
trackers_changed = Signal()
