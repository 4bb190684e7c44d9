"""The notes of version 1.0, from its database and from its archives."""

import json

from campaigns.access import anyone_in
from common.markdown import markdown
from common.secret_blocks import without_secrets
from tests.archives.test_old_archives import RELEASE
from tests.archives.zips import imported, unpack
from tests.durability.test_upgrades import OldSite
from tests.frozen.releases import RELEASES
from tests.history.verify.playing import parse
from tests.process import manage
from tests.world.adventures import adventure
from world.models import Note
from world.targets import link_key


def test_an_archives_notes_keep_their_readers(table):
    data = (RELEASE / "sample.zip").read_bytes()
    old = parse(unpack(data)["notes.jsonl"])
    campaign = imported(table.gm, data).seat.campaign
    assert {note["audience"] for note in old} == {"gm", "table"}
    seen = Note.objects.visible_to(anyone_in(campaign, "table")).values_list("key", "text")
    assert list(seen) == [(note["key"], note["text"]) for note in old if note["audience"] == "table"]


def test_a_databases_notes_keep_their_readers_and_can_be_linked(tmp_path):
    site = OldSite(tmp_path)
    site.sql("UPDATE campaigns_note SET text = text || ' [[Odo’s Boat]]'")
    before = site.sql("SELECT key, title, text, audience FROM campaigns_note ORDER BY id")
    manage(tmp_path, "migrate").check_returncode()
    after = site.sql("SELECT key, title, text, audience, told, author, title_key FROM world_note ORDER BY id")
    assert before
    assert after == [(*note, "", "", link_key(note[1])) for note in before]
    assert set(site.sql("SELECT source, name FROM world_link")) == {(note[0], "odos boat") for note in before}


def test_a_secret_on_a_1_0_sheet_moves_to_the_gms_note(tmp_path):
    site = OldSite(tmp_path)
    site.sql("UPDATE characters_character SET gm_note = '', notes = 'Tall\n\n> [!secret] A spy'")
    manage(tmp_path, "migrate").check_returncode()
    assert set(site.sql("SELECT notes, gm_note FROM characters_character")) == {("Tall", "> [!secret] A spy")}


def test_2_0s_pictures_are_found_but_not_in_texts_that_nobody_checked(tmp_path):
    site = OldSite(tmp_path, RELEASES[1])
    [(key,), *_] = site.sql("SELECT key FROM pictures_picture")
    picture = f"'![](picture:{key})'"
    site.sql(f"UPDATE world_note SET text = {picture}")
    site.sql(f"UPDATE scenes_scene SET words = {picture}, picture = '{key}'")
    site.sql(f"UPDATE characters_character SET notes = {picture}")
    for (trigger,) in site.sql("SELECT name FROM sqlite_master WHERE type = 'trigger'"):
        site.sql(f"DROP TRIGGER {trigger}")
    site.sql(f"UPDATE campaigns_entry SET words_text = json_object('text', {picture}) WHERE kind = 'post'")
    site.sql(f"UPDATE campaigns_campaign SET description = {picture}, cover = '{key}'")
    manage(tmp_path, "migrate").check_returncode()
    places = {place for (place,) in site.sql("SELECT place FROM pictures_use")}
    assert places == {"campaign.cover", "entry.words_text", "note.text", "scene.picture", "scene.words"}


def test_2_0s_notes_hide_a_gms_comment_and_keep_a_players_signs(tmp_path):
    site = OldSite(tmp_path, RELEASES[1])
    [(gms,), (players,), *_] = site.sql("SELECT id FROM world_note")
    site.sql(
        "UPDATE world_note SET text = 'Open ||aside|| %% later', author = '', search = 'open aside later'"
    )
    site.sql(f"UPDATE world_note SET author = '0123456789ab' WHERE id = {players}")
    manage(tmp_path, "migrate").check_returncode()
    searched = (
        "SELECT n.id, text, e.search FROM world_note n JOIN world_excerpt e ON note_id = n.id AND NOT secret"
    )
    notes = {pk: rest for pk, *rest in site.sql(searched)}
    assert markdown(without_secrets(notes[gms][0]), as_note=True) == "<p>Open %% later</p>\n"
    assert notes[gms][1] == "open later"
    assert markdown(without_secrets(notes[players][0]), as_note=True) == "<p>Open ||aside|| %% later</p>\n"


def test_2_0s_players_keep_their_spoilers_and_get_no_secret(tmp_path):
    site = OldSite(tmp_path, RELEASES[1])
    site.sql("UPDATE world_note SET text = '> [!spoiler] Mine\n\n> [!secret] Hush', author = '0123456789ab'")
    manage(tmp_path, "migrate").check_returncode()
    texts = {without_secrets(text) for (text,) in site.sql("SELECT text FROM world_note")}
    assert texts == {r"> \[!spoiler] Mine"}


def test_2_0s_versions_keep_their_texts_in_shared_passages(tmp_path):
    site = OldSite(tmp_path, RELEASES[1])
    text = adventure(18_000)
    site.sql("UPDATE world_note SET author = ''")
    for number in range(5):
        site.sql(
            "INSERT INTO world_version (note_id, key, seat, at, secret, shared, title, text)"
            f" SELECT min(id), '{number:012}', '', '', 0, 0, 'Old', '{text} {number}' FROM world_note"
        )
    before = site.sql("SELECT text FROM world_version ORDER BY id")
    manage(tmp_path, "migrate").check_returncode()
    stored = {
        (note, key): words for note, key, words in site.sql("SELECT note_id, key, text FROM world_passage")
    }
    after = site.sql("SELECT note_id, passages FROM world_version ORDER BY id")
    assert [("".join(stored[note, key] for key in json.loads(keys)),) for note, keys in after] == before
    assert sum(map(len, stored.values())) < 3 * len(text)
