import gc
import os
import random
import socket
import threading
import time
from concurrent.futures import Future
from contextvars import copy_context
from types import SimpleNamespace

import pytest
import uvicorn
from django.db import connection
from django.db.models.signals import post_migrate, post_save

from campaigns.log import wake
from campaigns.models import Campaign, Entry
from common.db import is_sqlite, run
from common.jobs import running as jobs
from tests.cast import Table
from tests.clock import Clock
from twofold.accounts.signup import tunnelled
from twofold.archives.entries import check_words, checked_facts
from twofold.serving.app import App

# At Python's own rate, searching for garbage takes a tenth of the run.
gc.set_threshold(50_000)
# The site has no use for Django's permissions, which would be made again after each test that commits.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests of browsers and servers spend part of their time waiting."""
    return min(os.cpu_count() + 1, 8)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Marks the tests that use the database, and puts the long tests of Chromium first."""
    for item in items:
        if {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db"):
            item.add_marker("database")
    yield
    # Otherwise the run would end with one worker still in a long test and the others idle.
    items.sort(key=lambda item: "browser" not in item.fixturenames)


@pytest.fixture(autouse=True)
def every_entry_could_move():
    """One entry that an import would refuse keeps its whole campaign from being moved, for good."""

    def check(instance, created, **signal):
        if created:
            check_words(checked_facts(instance.raw_facts, instance.facts_text, None), instance.words)

    post_save.connect(check, Entry)
    yield
    post_save.disconnect(check, Entry)


@pytest.fixture(autouse=True)
def jobs_share_the_transaction(monkeypatch):
    """Another thread cannot see what a test has not committed, so there a job runs on the test's own."""
    in_background = jobs._in_background

    def begin(pool, job, run):
        if not connection.in_atomic_block:
            return in_background(pool, job, run)
        future = Future()
        try:
            future.set_result(copy_context().run(run))
        except Exception as error:
            future.set_exception(error)
        return future

    monkeypatch.setattr(jobs, "_in_background", begin)


@pytest.fixture(autouse=True)
def no_tunnel_has_been_seen():
    tunnelled.clear()


@pytest.fixture
def table(db):
    return Table()


@pytest.fixture
def log_clock(table, monkeypatch, settings):
    settings.ROLLS_PER_MINUTE = 0
    return Clock(monkeypatch)


def draw_dice_from(randbelow, monkeypatch):
    monkeypatch.setattr("rolls.dice.secrets", SimpleNamespace(randbelow=randbelow))


@pytest.fixture(autouse=True)
def seeded_dice(request, monkeypatch):
    """A test meets the same rolls at every run, so it cannot pass by luck on one and fail on the next."""
    random.seed(request.node.name)
    draw_dice_from(random.Random(request.node.name).randrange, monkeypatch)


@pytest.fixture
def load_dice(monkeypatch):
    """`load_dice(8, 2)` fixes the next rolls' faces; for coins, give the heads as bits: `coins=[0b011]`."""

    def load(*faces, coins=()):
        draws = [face - 1 for face in faces] + list(coins)
        draw_dice_from(lambda _: draws.pop(0), monkeypatch)

    return load


@pytest.fixture
def real_db(transactional_db):
    """A database that really commits, for threads and servers."""
    yield
    Campaign.objects.update(deleting=True)  # Or the log's triggers would refuse the flush.
    if not is_sqlite():  # A server's threads keep their connections, which would block dropping the database.
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        run(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")


class Site:
    """The real server, in a thread on loopback."""

    def __init__(self):
        self.port = 0
        self.start()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self):
        listening = socket.create_server(("127.0.0.1", self.port))
        self.port = listening.getsockname()[1]
        self.app = App()
        config = uvicorn.Config(self.app, lifespan="off", log_config=None, timeout_graceful_shutdown=0.1)
        self.server = uvicorn.Server(config)
        self.thread = threading.Thread(target=self.server.run, args=([listening],), daemon=True)
        self.thread.start()
        while not self.server.started:
            time.sleep(0.01)

    def stop(self):
        self.server.should_exit = True
        self.thread.join()
        wake.subscribers.remove(self.app.hub.wake)


@pytest.fixture
def site(real_db):
    running = Site()
    yield running
    running.stop()
