"""What rooms above this one may act on, inside the same transaction. Each is sent with the `pen`."""

from django.dispatch import Signal

# With the `call`, before any answer. A receiver may refuse it.
call_opened = Signal()
# With the `call` and the `roll`, for each answer.
call_answered = Signal()
# With the `roll`: any judging of an answer that has been voided, re-judged or revealed.
answer_amended = Signal()
