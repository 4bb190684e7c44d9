"""What earlier releases wrote must still open. Mend the code when these fail, never the files."""

import json

from django.urls import reverse

from campaigns.log.kinds import KINDS
from tests.archives.zips import unpack
from tests.frozen.releases import (
    ARCHIVES,
    RELEASES,
    assert_same_records,
    each_release,
    fingerprint,
    signed_in,
    thaw,
)
from tests.history.verify.playing import parse
from tests.process import Served, manage, outcome, with_static_files
from twofold.archives.layout import RECORDS
from twofold.backups import files


def test_every_kind_of_entry_and_of_record_is_frozen(tmp_path):
    """Add what is missing to game.py, and see make.py."""
    lines = [line for each in RELEASES for line in parse(thaw(each / "log.jsonl.xz", tmp_path).read_bytes())]
    assert {json.loads(line["facts"])["kind"] for line in lines} == KINDS.keys()
    filled = {name for path in ARCHIVES for name, data in unpack(path.read_bytes()).items() if data}
    assert filled >= {record.file for record in RECORDS}


@each_release
def test_its_downloaded_log_verifies(release, tmp_path):
    log = thaw(release / "log.jsonl.xz", tmp_path)
    done = manage(tmp_path, "verify", log, "--fingerprint", fingerprint(release))
    assert done.returncode == 0, done.stderr


@each_release
def test_its_site_restores_opens_and_verifies(release, tmp_path):
    restored = manage(tmp_path, "restore", thaw(release / "site.sqlite3.xz", tmp_path))
    assert restored.returncode == 0, restored.stderr
    with Served(with_static_files(tmp_path)) as server:
        assert_opens_whole(release, server, tmp_path)


def assert_opens_whole(release, server, folder):
    with files.opened(thaw(release / "site.sqlite3.xz", folder)) as file:
        [(campaign,)] = file.execute("SELECT key FROM campaigns_campaign")
        [(wren,)] = file.execute("SELECT key FROM characters_character WHERE portrait_key <> ''")
    with signed_in(server) as mara:

        def page(path, **query):
            return mara.get(f"/c/{campaign}/{path}", params=query).raise_for_status()

        assert "Wren Ashdown" in page("").text
        assert "The wrong dice" in page("history/").text
        assert "Wren Ashdown" in page("luck/").text
        assert page(f"characters/{wren}/portrait.webp").content.startswith(b"RIFF")
        assert page("log.jsonl").content.startswith(thaw(release / "log.jsonl.xz", folder).read_bytes())
        kept = {"fingerprint": fingerprint(release)}
        assert "The history is sound" in outcome(mara, f"/c/{campaign}/verify/", data=kept)
        if (archive := release / "campaign.zip") in ARCHIVES:
            downloaded = mara.get(reverse("export_campaign", args=[campaign])).content
            assert_same_records(unpack(archive.read_bytes()), unpack(downloaded))
