"""Striking one person's words erases theirs, and nobody else's."""

import pytest

from campaigns.models import Entry
from campaigns.services.invites import accept_invite, create_invite
from campaigns.services.seats import leave
from characters.models import Character, Portrait
from characters.services.characters import edit_character
from characters.services.portraits import set_portrait
from characters.services.rows import add_row
from characters.sheets import clean_line
from common.authorship import Authorship
from common.text import Edit
from twofold.accounts.deleting import delete_account
from twofold.backups.restoring import verify_log
from world import erasing, services, versions
from world.models import Excerpt, Note, Passage, Version

PARAGRAPH = "We crossed teh marsh at dawn and lost the mule."
MENDED = PARAGRAPH.replace("teh", "the")


def go(member):
    delete_account(user=member.user, strike=True, heirs={})


def stored():
    return str(
        [list(model.objects.values()) for model in (Note, Version, Passage, Excerpt, Entry, Character)]
    )


def write(member, note, text):
    member.do(services.change_note, key=note.key, body=text)


@pytest.fixture(params=[50, 1], ids=["with its versions", "with its versions gone"])
def journal(table, request, monkeypatch):
    """Pia and Otto have each mended a typo of the other's."""
    monkeypatch.setattr(versions, "MAX_VERSIONS", request.param)
    note = table.other.do(services.add_note, title="Log", body=PARAGRAPH, audience="table")
    write(table.player, note, f"{PARAGRAPH}\n\nRing me on 555-01990")
    write(table.player, note, f"{MENDED}\n\nRing me on 555-01990")
    write(table.other, note, f"{MENDED}\n\nRing me on 555-0199")
    write(table.gm, note, f"{MENDED}\n\nRing me on 555-0199\n\nGood.")
    return note


def test_mending_a_typo_makes_no_line_yours(table, journal):
    go(table.player)
    assert Note.objects.get().text == f"{MENDED}\n\n…\n\nGood."
    assert "555-" not in stored()
    verify_log(table.campaign)


def test_the_other_writer_can_still_erase_his_own_afterwards(table, journal):
    go(table.player)
    go(table.other)
    assert Note.objects.get().text == "…\n\n…\n\nGood."
    assert "marsh" not in stored()


@pytest.mark.parametrize("tries", [1, 3])
def test_an_edit_made_while_the_erasing_is_worked_out_is_followed(table, journal, monkeypatch, tries):
    monkeypatch.setattr(erasing, "_TRIES", tries)
    pen_for = erasing.pen_for
    edits = [f"{MENDED}\n\nRing me on 555-0198\n\nGood. Onward."]

    def edit_first(seat):
        if edits:
            write(table.other, journal, edits.pop())
        return pen_for(seat)

    monkeypatch.setattr(erasing, "pen_for", edit_first)
    go(table.player)
    assert Note.objects.get().text == f"{MENDED}\n\n…\n\nGood. Onward."
    assert "555-" not in stored()


@pytest.mark.parametrize(
    ("drafts", "left"),
    [
        (["Q:The mill is shut.", "P:The mill is shut. I live at 4 Elm Row."], "The mill is shut. …"),
        (["P:My number: 555 0199", "Q:My number: 555 0198 but never before noon"], "… but never before noon"),
        (["P:555-0199", "Q:(555) 0199"], ""),
        (["Q:They is at the ford.", "P:They are at the ford."], "They are at the ford."),
        (["Q:Phone: TBD", "P:Phone: 555-0199"], "Phone: …"),
        (["P:I owe Pell money.", "Q:The ferry sank in the night."], "The ferry sank in the night."),
        (["P:Call 555-0199", "Q:Call 555-0199\nCall 555-0123"], "…\nCall 555-0123"),
        (["P:I am ill. Do not tell Odo.", "Q:I am ill.\nDo not tell Odo."], ""),
        (["P:I am ill.", "Q:I am ill.\nWe rest.", "Q:I am ill. We rest."], "… We rest."),
        (["P:1. > [!secret] I am ill", "Q:1. > [!secret] I am ill of poison"], "1. > [!secret] … of poison"),
        (["Q:| Wren | owes |", "P:| Wren | owes | 40 marks |"], "| Wren | owes | … |"),
    ],
)
def test_each_word_is_its_own_writers(drafts, left):
    added = [tuple(draft.split(":", 1)) for draft in drafts]
    authorship = Authorship([text for _, text in added], added)
    assert authorship.without(lambda writer, line: writer == "P", added[-1][1]) == left


def set_notes(member, character, text):
    member.do(edit_character, key=character.key, edit=Edit("notes", text))


def test_a_sheet_keeps_what_the_gm_wrote_on_it(table):
    set_notes(table.player, table.wren, "canary")
    set_notes(table.gm, table.wren, "canary\nCursed by the bell")
    table.gm.do(add_row, character=table.wren.key, line=clean_line("item", "Bell", "It hums"))
    table.gm.do(set_portrait, key=table.wren.key, webp=b"by the GM")
    go(table.player)
    assert Character.objects.get(pk=table.wren.pk).notes == "…\nCursed by the bell"
    assert table.wren.rows.get(name="Bell").value == "It hums"
    assert Portrait.objects.exists()
    assert "canary" not in stored()


@pytest.mark.parametrize(("who", "left"), [("player", "…\nXan’s plans"), ("outsider", "Pia’s past\n…")])
def test_a_sheet_that_was_passed_on_loses_only_the_leavers_words(table, who, left):
    seat = table.player.seat.key
    set_notes(table.player, table.wren, "Pia’s past")
    table.player.do(leave)
    accept_invite(user=table.outsider.user, code=table.gm.do(create_invite, role="player", seat=seat).code)
    set_notes(table.outsider, table.wren, "Pia’s past\nXan’s plans")
    go(getattr(table, who))
    assert Character.objects.get(pk=table.wren.pk).notes == left
