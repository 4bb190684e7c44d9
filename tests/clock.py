"""A clock that a test moves, for the log and for game sessions."""

from datetime import UTC, datetime, timedelta


class Clock:
    def __init__(self, monkeypatch):
        # A Friday, and later than anything that a fixture has logged.
        self.time = datetime(2100, 1, 1, 19, tzinfo=UTC)
        monkeypatch.setattr("campaigns.log.append.now", lambda: f"{self.time:%Y-%m-%dT%H:%M:%S}.000Z")

    def wait(self, **length):
        self.time += timedelta(**length)
