"""What `rolls` sends to the rooms above, inside the transaction that makes the change.

Each receiver is connected in its room's `apps.py`.
"""

from django.dispatch import Signal

# Sent with `pen` and `call`, before any answer. `scenes.clocks` drops its clock if that has left play.
call_opened = Signal()

# Sent with `pen`, `roll` and the key of a `clock` that it or its call named. `scenes.clocks` fills it.
rolled_toward_clock = Signal()

# Sent with `pen` and `roll`, for a judging of a character's roll that is voided, re-judged or revealed.
# `scenes` corrects the turn order that the roll set, and `scenes.clocks` the clock that it filled.
roll_amended = Signal()
