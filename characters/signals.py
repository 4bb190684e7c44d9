"""How the rooms above hear of a change to a character, inside the transaction that makes it."""

from django.dispatch import Signal

# Sent with `pen` and `character`, once the entry that hides or retires the character has been appended.
left_play = Signal()
# The same, after the entry that shows a character who was hidden.
entered_play = Signal()
