"""Telling open streams that a campaign has changed. They read what changed from the log."""

from collections.abc import Callable

from django.db import transaction

subscribers: list[Callable[[int], None]] = []


def wake(campaign_id: int) -> None:
    """Takes effect when the current transaction commits."""

    def tell() -> None:
        for subscriber in subscribers:
            subscriber(campaign_id)

    transaction.on_commit(tell)
