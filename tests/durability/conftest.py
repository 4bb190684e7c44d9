import os
import shutil
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.db import connection

from common import db
from tests.cast import Table
from tests.durability.cluster import Cluster
from tests.process import Served, with_static_files


@pytest.fixture
def table(real_db):
    return Table()


@pytest.fixture
def data(table, tmp_path):
    """A data folder that shares the test's sign-ins, and its database if that is SQLite."""
    shutil.copy(settings.DATA_DIR / "secret-key", tmp_path)
    if db.is_sqlite():
        (tmp_path / "twofold.sqlite3").symlink_to(connection.settings_dict["NAME"])
    return tmp_path


@pytest.fixture
def server(data):
    """`twofold serve` in a process of its own, on the test's database."""
    env = {"TWOFOLD_ROLLS_PER_MINUTE": "0"}
    if not db.is_sqlite():
        url = urlsplit(os.environ["DATABASE_URL"])
        env["DATABASE_URL"] = url._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    with Served(with_static_files(data), env=env) as served:
        yield served


@pytest.fixture
def cluster():
    if not db.is_sqlite():
        pytest.skip("This test starts from an SQLite site, and brings its own PostgreSQL.")
    with Cluster() as running:
        yield running
