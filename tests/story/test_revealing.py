"""Revealing one of a note's secrets, and taking it back."""

import random
import re

import pytest

from campaigns.pictures.services import add_picture
from story.striking import strike_words
from tests.archives.zips import exported, imported
from tests.pictures.test_pictures import seen_by
from tests.rooms.exploring import drawn
from tests.world.conftest import Scribe
from world import services
from world.models import Note
from world.reveals.keys import keyed_secrets, keys_after

TEXT = (
    "Kind.\n\n> [!secret]\n> He sank the ferry.\n\nTall. ||He cannot swim.|| Grey.\n\n%%\nHe is a twin.\n%%"
)


@pytest.fixture
def note(table):
    return table.gm.do(services.add_note, title="Mayor", body=TEXT, audience="table")


def key_of(note, place=0):
    return keyed_secrets(Note.objects.get(pk=note.pk).text)[place].key


def tap(table, note, to, knows="on", place=0):
    to = to if to == "table" else to.seat.key
    return table.gm.post("reveal_secret", note, secret=key_of(note, place), to=to, knows=knows)


def where(member, note, words):
    """Where this member finds these words."""
    pages = {"story": member.get("table"), "note": member.get("note", note)}
    return [name for name, page in pages.items() if words in page.text]


@pytest.mark.parametrize(("place", "words"), [(0, "sank the ferry"), (1, "cannot swim"), (2, "is a twin")])
def test_a_secret_reaches_one_players_story_and_note(table, note, place, words):
    tap(table, note, table.player, place=place)
    assert where(table.player, note, words) == ["story", "note"]
    assert where(table.other, note, words) == []
    assert len(re.findall("sank|swim|twin", Scribe(table.player).note(note)["text"])) == 1


def test_a_secret_of_a_hidden_note_names_nothing_else_of_it(table):
    table.npc("Vhey")
    text = (
        "> [!secret] [[Vhey|A stranger]] ==paid== [[/r Haggle vs 2 # for the toll]] @Otto %%with Odo%% ^paid"
    )
    note = table.gm.do(services.add_note, title="The traitor", body=text)
    before = table.campaign.seq
    tap(table, note, table.player)
    assert table.campaign.entries.filter(seq__gt=before).count() == 1
    assert table.last.words == {"text": "A stranger paid Haggle vs 2 @Otto"}
    assert note.key not in table.last.facts_text
    assert table.player.get("note", note).status_code == 404


def test_revealing_twice_tells_once(table, note):
    tap(table, note, "table")
    told = table.last.seq
    tap(table, note, "table")
    tap(table, note, table.player)
    assert table.last.seq == told
    assert where(table.spectator, note, "sank the ferry") == ["story", "note"]


def test_taking_it_back_from_one_leaves_it_with_the_others(table, note):
    tap(table, note, "table")
    tap(table, note, table.player, "off")
    assert where(table.player, note, "sank the ferry") == []
    assert where(table.other, note, "sank the ferry") == ["story", "note"]
    tap(table, note, "table", "off")
    assert where(table.other, note, "sank the ferry") == []


def test_striking_its_post_takes_it_back(table, note):
    tap(table, note, table.player)
    table.gm.do(strike_words, seq=table.last.seq)
    assert where(table.player, note, "sank the ferry") == []


def test_it_stays_through_edits_around_it_but_not_of_it(table, note):
    tap(table, note, table.player)
    key = key_of(note)
    table.gm.do(services.change_note, key=note.key, body=f"> [!secret] He is broke.\n\nNew.\n\n{TEXT}")
    assert where(table.player, note, "sank the ferry") == ["story", "note"]
    assert where(table.player, note, "broke") == []
    table.gm.do(
        services.change_note, key=note.key, body=TEXT.replace("ferry.\n", "ferry.\nWith Odo aboard.\n")
    )
    assert where(table.player, note, "aboard") == []
    assert table.gm.post("reveal_secret", note, secret=key, to="table", knows="on").status_code == 409


def test_no_edit_moves_a_reveal_to_another_secret_with_the_same_words():
    luck = random.Random(1)

    def text_of(people):
        return "\n\n".join(f"{name}.\n> [!secret] {words}" for name, words in people)

    for _ in range(500):
        people = [(f"Person {n}", luck.choice(["Lying.", "Lying.", "Honest."])) for n in range(5)]
        old, new = (luck.sample(people, luck.randint(2, 5)) for _ in range(2))
        about = [{each.key: each.lead_in for each in keyed_secrets(text_of(some))} for some in (old, new)]
        lone = {each.key for words in ("Lying.", "Honest.") for each in keyed_secrets(f"||{words}||")}
        for was, now in keys_after(text_of(old), text_of(new)).items():
            # The only secret with its words may have been moved.
            assert about[0][was] == about[1][now] or was == now in lone, (old, new)


def test_a_journals_writer_reads_it_apart_and_cannot_save_it_open(table):
    journal = table.player.do(services.add_note, title="Log", body="Day one.", audience="table")
    table.gm.do(services.change_note, key=journal.key, body="Day one.\n\n> [!secret] Odo lied.")
    tap(table, journal, table.player)
    assert where(table.player, journal, "Odo lied") == ["story", "note"]
    assert "Odo lied" not in table.player.get("write_note", journal).text
    table.other.do(services.change_note, key=journal.key, body="Day nought.\n\nDay one.")
    assert where(table.player, journal, "Odo lied") == ["story", "note"]
    assert where(table.other, journal, "Odo lied") == []


def test_its_picture_goes_with_it(table):
    key = add_picture(table.gm.seat, drawn()).key
    note = table.gm.do(services.add_note, title="Map", body=f"> [!secret] ![](picture:{key})")
    tap(table, note, table.player)
    assert seen_by(table, key) == ["gm", "player"]
    tap(table, note, table.player, "off")
    assert seen_by(table, key) == ["gm"]


def test_each_secret_has_faces_and_who_knows_lists_it(table, note):
    tap(table, note, table.player, place=1)
    page = table.gm.get("note", note).text
    pressed = re.findall(r'id="reveal-\w+-(\w+)-(\w+)"[^>]*aria-pressed="true"', page)
    assert page.count('class="reveal"') == 3
    assert pressed == [(key_of(note, 1), table.player.seat.key)]
    assert "\x04" not in page
    assert "He cannot swim. <small>Secret in Mayor" in table.gm.get("who_knows").text


def test_who_knows_shows_that_a_long_secret_goes_on(table):
    note = table.gm.do(
        services.add_note, title="Mayor", body=f"||{'He cannot swim. ' * 9}||", audience="table"
    )
    tap(table, note, table.player)
    assert "… <small>Secret in Mayor" in table.gm.get("who_knows").text


def test_the_api_reveals_by_key(table, note):
    gm = Scribe(table.gm)
    first, second, _ = gm.note(note)["secrets"]
    assert first["text"] == "He sank the ferry."
    for member in (table.player, table.other):
        reply = gm.roll(f"notes/{note.key}/secrets/{second['key']}/reveal", readers=[member.seat.key])
    assert reply.json()["secrets"][1]["readers"] == [table.player.seat.key, table.other.seat.key]
    assert "secrets" not in Scribe(table.player).note(note)
    assert (
        Scribe(table.player)
        .roll(f"notes/{note.key}/secrets/{first['key']}/reveal", readers="table")
        .status_code
        == 403
    )
    gm.roll(f"notes/{note.key}/secrets/{second['key']}/reveal", readers="gm")
    assert "swim" not in str(Scribe(table.player).note(note))


def test_an_archive_keeps_who_was_told(table, note):
    tap(table, note, table.player)
    campaign = imported(table.gm, exported(table.gm)).seat.campaign
    texts = {seat.key: campaign.notes.get().text_for(seat) for seat in campaign.seats.all()}
    assert "sank" in texts[table.player.seat.key]
    assert "sank" not in texts[table.other.seat.key]
