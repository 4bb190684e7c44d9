"""What version 1.0 stored is found and shown like anything newer."""

import csv
import io
from pathlib import Path

from tests.frozen.releases import signed_in, thaw
from tests.process import Served, manage, with_static_files
from twofold.backups import files

RELEASE = Path(__file__).parent.parent / "frozen" / "1.0"
# The first contest: its call, its two answers and its result.
QUERY = {"q": "wrestling toll", "before": 40}
FOUND = [(kind, "arm wrestling for the toll") for kind in ("call", "roll", "roll", "contest")]


def kinds_and_tasks(data):
    return [(row["kind"], row["task"]) for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))]


def test_an_upgraded_databases_answers_have_their_task(tmp_path):
    backup = thaw(RELEASE / "site.sqlite3.xz", tmp_path)
    with files.opened(backup) as file:
        [(campaign,)] = file.execute("SELECT key FROM campaigns_campaign")
        [(second_side,)] = file.execute("SELECT character FROM campaigns_entry WHERE seq = 37")
    assert manage(tmp_path, "restore", backup).returncode == 0
    with Served(with_static_files(tmp_path)) as server, signed_in(server) as mara:
        address = f"/c/{campaign}/log.csv"
        assert kinds_and_tasks(mara.get(address, params=QUERY).content) == FOUND
        theirs = mara.get(address, params=QUERY | {"character": second_side})
        assert kinds_and_tasks(theirs.content) == [FOUND[0], *FOUND[2:]]
