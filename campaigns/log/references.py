"""Facts that refer to another entry. An import checks them, so that pages can follow them without fear."""

from collections.abc import Sequence

from pydantic import AfterValidator, ValidationInfo


def earlier(*kinds: str) -> AfterValidator:
    """Marks a seq as an earlier entry's, of one of these kinds if any are given.

    An import validates with the kinds of the entries so far as its context. A stored entry is not checked.
    """

    def check(seq: int, info: ValidationInfo) -> int:
        so_far: Sequence[str] | None = info.context
        if so_far is None:
            return seq
        if seq > len(so_far):
            raise ValueError("It refers to an entry that does not come before it")
        if kinds and so_far[seq - 1] not in kinds:
            raise ValueError(f"#{seq} is not a “{kinds[0]}” entry")
        return seq

    return AfterValidator(check)
