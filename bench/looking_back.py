"""`python -m bench.looking_back` times the History at 150 sessions and at 15, in CPU time and with no server.

Its campaigns are the usual one with more story: scenes, handouts, threads, stars, and a third of it posts.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import django

SIZES = (4_500, 45_000)


def _cpu(act: Callable[[], object], count: int) -> float:
    """The median, in milliseconds."""
    taken = []
    for _ in range(count):
        start = time.process_time()
        act()
        taken.append((time.process_time() - start) * 1000)
    return statistics.median(taken)


def measure(entries: int) -> None:
    # Models can be imported only once Django is set up.
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from bench.campaign import play
    from bench.story import StoryGame
    from campaigns.models import Campaign
    from history.luck.tally import catch_up

    call_command("migrate", verbosity=0)
    campaign = Campaign.objects.first() or play(entries, seed=1, game_type=StoryGame)
    catch_up(campaign.pk)
    wren = campaign.characters.earliest("pk")
    assert wren.seat
    assert wren.seat.user
    client = Client(headers={"host": "localhost"})
    client.force_login(wren.seat.user)
    middle = campaign.game_sessions.count() // 2
    views = ("chronicle/", "history/rolls/", "luck/", "history/")
    paths = [
        *("", "sessions/", f"sessions/{middle}/recap/", *views),
        *(f"{view}?session={middle}" for view in views),
        *("notes/", f"notes/about/{wren.key}", "chronicle.md"),
    ]
    for path in paths:

        def read(path: str = path) -> None:
            reply = client.get(f"/c/{campaign.key}/{path}")
            assert reply.status_code == 200
            b"".join(reply)

        is_download = path.endswith(".md")
        with CaptureQueriesContext(connection) as made:
            first = _cpu(read, 1)
        queries = len(made)
        taken = first if is_download else _cpu(read, 9)
        print(
            f"{entries:>7,} entries  /{path.replace(wren.key, 'KEY'):<28}{taken:8.1f} ms {queries:5} queries"
        )


def main() -> None:
    if sys.argv[1:]:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twofold.settings")
        django.setup()
        measure(int(sys.argv[1]))
        return
    from bench.site import CACHE
    from tests.process import ROOT, environment

    for entries in SIZES:
        command = [sys.executable, "-m", "bench.looking_back", str(entries)]
        subprocess.run(command, env=environment(CACHE / f"story-{entries}", None), cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
