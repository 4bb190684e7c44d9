import io
import itertools

import pytest
from django.core.management import call_command

from common import db
from tests.cast import Table


@pytest.fixture
def table(real_db, settings, tmp_path):
    """A site on SQLite, with a data folder of its own for backups."""
    if not db.is_sqlite():
        pytest.skip("Backups are for SQLite sites.")
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    return Table()


@pytest.fixture
def command():
    def run(*arguments):
        call_command(*map(str, arguments), stdout=(said := io.StringIO()))
        return said.getvalue()

    return run


@pytest.fixture
def backup(table, command, tmp_path):
    command("backup", path := tmp_path / "evening #1 ?.bak")
    return path


@pytest.fixture
def back_up(command, tmp_path):
    numbers = itertools.count()

    def take():
        command("backup", path := tmp_path / f"backup-{next(numbers)}")
        return path

    return take
