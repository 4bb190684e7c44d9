import pytest

from common.limits import counts


@pytest.fixture
def wait(monkeypatch):
    """Stops the limits' clock. `wait(minutes)` moves it on."""
    now = [counts.clock()]
    monkeypatch.setattr(counts, "clock", lambda: now[-1])
    return lambda minutes: now.append(now[-1] + minutes * 60)
