"""Saving one section, and the versions and strikes of long notes."""

import random

import pytest

from common import merging
from common.secret_blocks import secrets_in
from story.striking import strike_words
from tests.accounts.test_deleting import delete
from tests.archives.zips import exported, imported, pack, unpack
from tests.history.verify.playing import parse, unparse
from tests.world.adventures import adventure
from tests.world.test_notes import texts
from world import sections, services, versions
from world.models import Note, Overflow, Passage

LONG = adventure(60_000)
GATE = "## Gate\nOak and iron.\nShut at dusk."
WELL = "## Well\nDry these ten years.\nA frayed rope."
HALL = "## Hall\nCold."
HTMX = {"HX-Request": "true"}
KEEP = f"{GATE}\n\n{WELL}\n\n{HALL}"


def stored(note):
    return Note.objects.get(pk=note.pk).text


def begin(member, note, at):
    """Opens a section's editor, and returns how to save it with some words replaced."""
    section = sections.section_at(Note.objects.get(pk=note.pk).text_for(member.seat), at)

    def save(old, new, **more):
        form = {"text": section.source.replace(old, new), "was_text": section.source} | more
        return member.client.post(f"{member.url('save_note', note)}?at={section.at}", form, headers=HTMX)

    return save


def test_each_sections_editor_holds_only_it_and_has_its_own_address(table, write):
    page = table.gm.get("write_note", write("Keep", KEEP), at="Well").text
    assert f">{WELL}</textarea>" in page
    assert "save?at=at-well~1" in page


@pytest.mark.parametrize(
    "meanwhile",
    [
        KEEP,
        KEEP.replace("Cold", "Warm").replace("Oak", "Elm"),
        KEEP.replace("## Well", "## Spring"),
        KEEP.replace("Dry", "Wet"),
        f"{WELL}\n\n{HALL}\n\n{GATE}",
        f"{HALL}\n\n{GATE}\n\n{WELL.replace('## Well', '# Spring')}\nAnd a bucket.",
        f"## Well\nAnother.\n\n{KEEP}",
    ],
)
def test_a_section_is_saved_whatever_happened_to_the_other_lines(table, write, meanwhile):
    note = write("Keep", KEEP)
    save = begin(table.gm, note, "Well")
    table.gm.do(services.change_note, key=note.key, body=meanwhile)
    assert save("frayed", "new").status_code == 200
    assert stored(note) == meanwhile.replace("frayed", "new")


def test_the_same_line_clashes_within_its_section_and_saves_once_tidied(table, write):
    note = write("Keep", KEEP)
    save = begin(table.gm, note, "Well")
    begin(table.gm, note, "Well")("frayed", "short")
    clash = save("frayed", "new").json()
    assert clash["both"] == "## Well\nDry these ten years.\nA short rope.\nA new rope."
    save("", "", text=clash["both"], was_text=clash["now"])
    assert stored(note) == f"{GATE}\n\n{clash['both']}\n\n{HALL}"


def test_a_section_that_went_meanwhile_is_offered_back(table, write):
    note = write("Keep", KEEP)
    save = begin(table.gm, note, "Well")
    begin(table.gm, note, "Well")(WELL, "")
    clash = save("frayed", "new").json()
    save("", "", text=clash["both"], was_text=clash["now"])
    assert stored(note) == f"{GATE}\n\n{HALL}\n\n{WELL.replace('frayed', 'new')}"


def test_a_section_is_not_taken_for_its_twin(table, write):
    note = write("Keep", f"{WELL}\n\n{WELL}")
    save = begin(table.gm, note, "at-well--2~1")
    begin(table.gm, note, "at-well--2~1")("Dry", "Wet")
    save("frayed", "new")
    assert stored(note) == f"{WELL}\n\n{WELL.replace('Dry', 'Wet').replace('frayed', 'new')}"


def test_a_players_section_keeps_the_gms_secrets(table, write):
    note = write("Journal", "One", by=table.player)
    table.gm.do(services.change_note, key=note.key, body=LONG)
    before = stored(note)
    begin(table.other, note, "Room 21")("coin21x", "opal")
    assert secrets_in(stored(note)) == secrets_in(before)
    assert stored(note) == before.replace("coin21x", "opal")


def test_a_sign_left_open_cannot_open_another_sections_secret(table, write):
    note = write("Keep", f"{KEEP} %%hush%%")
    assert "another section" in begin(table.gm, note, "Gate")("Oak", "%% Oak").json()["detail"]


def test_edits_all_over_a_long_text_merge():
    lines = adventure(300_000).split("\n")
    luck = random.Random(1)
    places = luck.sample([place for place, line in enumerate(lines) if "coin" in line or "## R" in line], 200)

    def edited(chosen):
        return "\n".join(f"{line}!\nNew {n}" if n in chosen else line for n, line in enumerate(lines))

    merged = merging.merge("\n".join(lines), theirs=edited(set(places[:100])), mine=edited(set(places[100:])))
    assert merged == (edited(set(places)), False)


def test_the_changes_always_turn_the_old_lines_into_the_new():
    luck = random.Random(1)
    for _ in range(500):
        old, new = (luck.choices(["", "", *"abcdefgh"], k=luck.randint(0, 30)) for _ in range(2))
        lines = list(old)
        for start, end, put in reversed(merging.changes(old, new)):
            lines[start:end] = put
        assert lines == new


def test_versions_share_their_passages_here_and_in_an_archive(table, write):
    note = write("Keep", LONG)
    was = []
    for room in range(1, 21, 2):
        was.insert(0, stored(note))
        begin(table.gm, note, f"Room {room}")(f"coin{room}x", "a purse\n\nof opals")
    assert sum(len(each.text) for each in Passage.objects.all()) < 2 * len(LONG)
    archive = exported(table.gm)
    assert len(unpack(archive)["versions.jsonl"]) < len(LONG) / 10
    assert texts(table.gm, note) == texts(imported(table.gm, archive), note) == was


def test_an_archive_whose_versions_hold_their_texts_is_read(table, write):
    note = write("Keep", KEEP)
    table.gm.do(services.change_note, key=note.key, body="New")
    files = unpack(exported(table.gm))
    [version] = parse(files["versions.jsonl"])
    lacking = files | {"passages.jsonl": b""}
    with pytest.raises(Exception, match="names a passage"):
        imported(table.gm, pack(lacking))
    del version["passages"], version["replaced"]
    old = lacking | {"versions.jsonl": unparse([version | {"text": KEEP}])}
    assert texts(imported(table.gm, pack(old)), note) == [KEEP]


def test_versions_that_replace_too_much_go_with_their_passages(table, write, monkeypatch):
    monkeypatch.setattr(versions, "MAX_REPLACED", 25)
    note = write("Keep", "a" * 10)
    for letter in "bcd":
        table.gm.do(services.change_note, key=note.key, body=letter * 10)
    assert sorted(Passage.objects.values_list("text", flat=True)) == ["b" * 10, "c" * 10]


RUDE = "\n\n".join(f"Rude remark number {number}." for number in range(2000))


def test_a_strike_reaches_more_words_than_an_entry_holds_even_after_a_move(table, write):
    note = write("Journal", "One", by=table.player)
    table.other.post("save_note", note, text=f"One\n\n{RUDE}")
    seq = table.campaign.entries.get(kind="note.edit").seq
    table.player.post("save_note", note, text=f"One\n\n{RUDE}\n\nTwo")
    for gm in (imported(table.gm, exported(table.gm)), table.gm):
        gm.do(strike_words, seq=seq)
    assert "Rude" not in str([*Note.objects.values(), *Passage.objects.values()])
    assert stored(note).endswith("…\n\nTwo")
    assert not Overflow.objects.exists()


def test_deleting_an_account_erases_all_of_a_long_note(table, write):
    note = write("Journal", RUDE, by=table.player)
    table.other.post("save_note", note, text=f"{RUDE}\n\nOtto’s")
    delete(table.player, strike="on")
    assert "remark" not in str([*Note.objects.values(), *Passage.objects.values(), *note.excerpts.values()])
    assert stored(note).endswith("Otto’s")
    assert not Overflow.objects.exists()
