import pytest

from campaigns.models import Entry
from story.striking import strike_words
from tests.accounts.test_deleting import assert_sound, delete
from tests.archives.zips import exported, imported
from tests.world.test_links import links
from world import services, versions
from world.models import Excerpt, Note, Passage, Version

SECRET = "> [!secret]\n> hush"


def texts(member, note):
    seat = member.seat
    note = Note.objects.get(campaign=seat.campaign, key=note.key)
    return [version.text_for(seat) for version in Version.objects.visible_to(seat, note)]


def heard(member, after):
    return list(Entry.objects.visible_to(member.seat).filter(seq__gt=after).values_list("kind", flat=True))


def test_the_api_makes_lists_reads_and_changes_a_note(table, api):
    gm = api(table.gm)
    pia = api(table.player)
    otto = api(table.other)
    sent = {"title": "Coat", "text": f"*Grey*\n\n{SECRET}", "tags": ["Clues", "clues"], "nonce": "n" * 16}
    made = gm.post("~/notes", **sent).json()
    assert gm.post("~/notes", **sent).json() == made
    assert (made["readers"], made["tags"], made["backlinks"]) == ("gm", ["Clues"], [])
    assert 'class="secret"' in made["html"]
    assert pia.get("~/notes").json() == {"notes": []}
    note = table.campaign.notes.get()
    seats = [table.player.seat.key, table.spectator.seat.key]
    assert gm.patch(note, readers=seats).json()["readers"] == sorted(seats)
    read = pia.get(f"notes/{made['id']}").json()
    assert (read["text"], read["html"], read["readers"]) == ("*Grey*", "<p><em>Grey</em></p>\n", seats[:1])
    assert [each["id"] for each in pia.get("~/notes").json()["notes"]] == [made["id"]]
    assert (pia.patch(note, title="Mine").status_code, otto.patch(note, title="Mine").status_code) == (
        403,
        404,
    )
    assert otto.get(f"notes/{made['id']}").json() == otto.get(f"notes/{'f' * 12}").json()
    assert api(table.spectator).post("~/notes", title="Mine").status_code == 403


@pytest.mark.parametrize(
    "bad",
    [
        {"title": " "},
        {"text": "x" * 1_000_001},
        {"tags": [str(number) for number in range(21)]},
        {"readers": "everyone"},
        {"readers": ["f" * 12]},
    ],
)
def test_bad_input_changes_nothing(table, api, write, bad):
    note = write("Coat")
    before = table.campaign.seq
    assert api(table.gm).patch(note, **{"title": "New"} | bad).status_code == 422
    assert api(table.gm).post("~/notes", **{"title": "New"} | bad).status_code == 422
    assert (table.campaign.seq, table.campaign.notes.get().title) == (before, "Coat")


def test_only_those_who_are_told_hear_of_a_note_and_are_shown_it(table, write):
    note = write("Coat", f"Grey\n\n{SECRET}", "gm")
    before = table.campaign.seq
    pia = table.player.seat.key
    assert table.gm.post("show_note", note).status_code == 409
    for _ in range(2):
        table.gm.post("tell_note", note, seat=pia, knows="on")
    table.gm.post("show_note", note)
    raised, other = (
        each.get("news", after=before, follows="shown").text for each in (table.player, table.other)
    )
    assert "Grey" in raised
    assert "hush" not in raised
    assert "Grey" not in other
    assert table.gm.get("who_knows", tag="").text.count('aria-pressed="true"') == 1
    table.gm.post("tell_note", note, seat=pia, knows="off")
    assert sorted(heard(table.player, before)) == ["note.share", "note.show", "note.withdraw"]
    assert heard(table.other, before) == []
    assert table.player.get("note", note).status_code == 404


def test_a_gm_views_the_world_as_a_player(table, write):
    hidden = write("Lair", audience="gm")
    note = write("Mill", f"[[Mill]] [[Lair|cave]]\n\n{SECRET}")
    view = {"as": table.player.seat.key}
    page = table.gm.get("note", note, **view).text
    assert "hush" not in page
    assert "Lair" not in page
    assert f'?as={view["as"]}">Mill</a>' in page
    assert "Pia does not know this note" in table.gm.get("note", hidden, **view).text
    assert table.other.get("notes", **view).status_code == 403


def test_a_players_note_is_theirs_until_it_is_a_journal(table, write, api):
    note = write("Diary", "Private", "gm", by=table.player)
    assert "GMs can read it" in table.player.get("note", note).text
    assert "Private" in table.gm.get("note", note).text
    assert table.other.get("note", note).status_code == 404
    assert api(table.player).patch(note, text=SECRET).status_code == 422
    assert api(table.player).patch(note, readers=[table.other.seat.key]).status_code == 403
    api(table.player).patch(note, text="Day one", readers="table")
    assert api(table.other).patch(note, text="Day two").status_code == 200
    assert (texts(table.player, note), texts(table.other, note)) == (["Day one", "Private"], ["Day one"])
    assert api(table.other).patch(note, readers="gm").status_code == 403
    assert table.other.post("remove_note", note).status_code == 403
    assert table.spectator.get("note_versions", note).status_code == 403
    table.player.post("remove_note", note)
    assert table.other.post("restore_note", note).status_code == 409
    table.player.post("restore_note", note)
    assert api(table.other).note(note)["text"] == "Day two"


def test_a_player_edits_and_restores_around_a_secret_that_they_never_get(table, write, api):
    note = write("Journal", "One\n\nTwo", by=table.player)
    before = table.campaign.seq
    api(table.gm).patch(note, text=f"One\n\n{SECRET}\n\nTwo")
    assert heard(table.player, before) == texts(table.player, note) == []
    table.player.post("save_note", note, text="Nought\r\n\r\nOne\r\n\r\nTwo", was_text="One\r\n\r\nTwo")
    assert api(table.gm).note(note)["text"] == f"Nought\n\nOne\n\n{SECRET}\n\nTwo"
    pages = [table.player.get(name, note).text for name in ("note", "write_note", "note_versions")]
    assert "hush" not in "".join(pages) + table.player.get("log_jsonl").getvalue().decode()
    secret, plain = note.versions.order_by("pk")
    assert table.player.post("restore_version", note, version=secret.key).status_code == 404
    table.player.post("restore_version", note, version=plain.key)
    assert api(table.gm).note(note)["text"] == f"One\n\n{SECRET}\n\nTwo"
    assert texts(table.player, note) == ["Nought\n\nOne\n\nTwo", "One\n\nTwo"]


def test_two_writers_are_merged_or_told(table, write, api):
    note = write("Journal", "One\n\nTwo", by=table.player)
    was = {"was_text": "One\n\nTwo", "was_title": "Journal"}
    table.player.post("save_note", note, title="Log", text="First\n\nTwo", **was)
    table.other.post("save_note", note, title="Journal", text="One\n\nSecond", **was)
    clash = table.gm.post("save_note", note, text="Uno\n\nTwo", **was)
    assert (clash.status_code, clash.json()["both"]) == (409, "First\nUno\n\nSecond")
    assert table.gm.post("save_note", note, title="Diary", **was).json()["now"] == "Log"
    assert table.campaign.notes.values_list("title", "text").get() == ("Log", "First\n\nSecond")


def test_a_merge_never_opens_a_secret(table, write, api):
    was = f"One\n\n{SECRET}"
    note = write("Mill", was)
    api(table.gm).patch(note, text="One\n\n> hush", was=was)
    assert api(table.gm).patch(note, text=f"{was}\n> worse", was=was).status_code == 409


def test_only_so_many_versions_are_kept_and_secrets_push_out_none_of_a_players(table, write, monkeypatch):
    monkeypatch.setattr(versions, "MAX_VERSIONS", 2)
    note = write("Journal", "0", by=table.player)
    for body in ["1", "2", "3", *(f"3\n\n{SECRET} {number}" for number in range(4))]:
        table.gm.do(services.change_note, key=note.key, body=body)
    assert texts(table.player, note) == ["2", "1"]
    assert len(texts(table.gm, note)) == 4


def test_hidden_notes_take_none_of_a_players_room(table, write, monkeypatch):
    monkeypatch.setattr(services, "MAX_NOTES", 1)
    monkeypatch.setattr(services, "MAX_OWN_NOTES", 1)
    for member in (table.gm, table.player):
        assert [member.post("add_note", title="A").status_code for _ in range(2)] == [200, 422]


def test_a_strike_erases_its_lines_from_the_note_and_its_versions(table, write):
    note = write("Journal", "One", by=table.player)
    table.other.post("save_note", note, text="One\nRude")
    rude = table.campaign.entries.get(kind="note.edit").seq
    for text in ("One\nRude\nTwo", "One\nRude\nTwo\nThree"):
        table.player.post("save_note", note, text=text)
    table.gm.do(strike_words, seq=rude)
    assert table.campaign.notes.get().text == "One\n…\nTwo\nThree"
    assert texts(table.gm, note) == ["One\n…\nTwo", "One\n…", "One"]
    assert not table.campaign.entries.filter(words_text__contains="Rude").exists()


def test_striking_a_secrets_first_line_keeps_the_rest_secret(table, write, api):
    note = write("Mill", "One")
    before = table.campaign.seq
    for text in ("One\n\n> [!secret] rude", "One\n\n> [!secret] rude\n> hush"):
        api(table.gm).patch(note, text=text)
    table.gm.do(strike_words, seq=before + 1)
    assert api(table.gm).note(note)["text"] == "One\n\n> [!secret] …\n> hush"
    assert heard(table.player, before) == ["strike"]


def test_deleting_an_account_erases_what_it_wrote_in_notes_and_versions(table, write):
    own = write("canary", "canary", "gm", by=table.player, tags=["canary"])
    table.player.post("save_note", own, text="canary again")
    journal = write("Journal", "Otto’s", by=table.other)
    table.player.post("save_note", journal, text="Otto’s\ncanary")
    table.other.post("save_note", journal, text="Otto’s\ncanary\nMore")
    delete(table.player, strike="on")
    assert "canary" not in str(
        [list(each.objects.values()) for each in (Note, Version, Passage, Excerpt, Entry)]
    )
    assert Note.objects.get(key=journal.key).text == "Otto’s\n…\nMore"
    assert_sound(table.gm)


def test_the_world_moves_in_an_archive(table, write, api):
    mill = write("Mill", audience=[table.player.seat.key], tags=["Places"], aliases=["Ruin"])
    journal = write("Journal", "[[Mill]]", by=table.player)
    table.gm.do(services.change_note, key=mill.key, title="Old mill", body=SECRET)
    table.gm.post("remove_note", write("Scrap"))
    new = imported(table.gm, exported(table.gm))
    fields = ("key", "title", "text", "audience", "told", "author", "tags", "aliases", "title_key")
    moved = new.seat.campaign.notes.order_by("pk")
    assert list(moved.values(*fields)) == list(table.campaign.notes.order_by("pk").values(*fields)[:2])
    assert links(new, moved.get(key=journal.key)) == [(mill.key, "Old mill")]
    assert texts(new, mill) == [""]
    assert api(table.gm).get(f"notes/{mill.key}").status_code == 409
