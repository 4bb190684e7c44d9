import json
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.models import Character

PARTY = (Path(__file__).parent / "party.csv").read_bytes()


def send(member, data=PARTY, **more):
    return member.post("import_characters", file=SimpleUploadedFile("upload", data), **more)


def confirmation(member, data=PARTY):
    hidden = re.findall(r'name="(once|previewed)" value="([\w-]+)"', send(member, data).text)
    return dict(hidden, confirm="yes")


def imported(table):
    return Character.objects.exclude(pk__in=[table.wren.pk, table.odo.pk])


def test_a_preview_draws_dice_and_saves_nothing(table):
    assert "Choose a file" in table.player.get("import_characters").text
    page = table.player.post("import_characters", text="<b>Zoë</b>: Stealth d10/d8").text
    assert "&lt;b&gt;Zoë" in page
    assert 'aria-label="d8+d10"' in page
    assert not imported(table)


def test_a_second_tap_imports_once_and_a_second_preview_again(table):
    sent = confirmation(table.player)
    for _ in range(2):
        assert send(table.player, **sent)["HX-Redirect"] == table.player.url("party")
    assert [each.seat for each in imported(table)] == [table.player.seat] * 3
    send(table.player, **confirmation(table.player))
    assert imported(table).filter(name="The Heron").count() == 2


def test_nothing_is_imported_unseen_or_in_part(table):
    sent = confirmation(table.player)
    assert "differs from the last preview" in send(table.player, PARTY.replace(b"6 C", b"7 C"), **sent).text
    assert "Row 4, column G" in send(table.player, PARTY.replace(b"6 C", b"6+2"), **sent).text
    assert not imported(table)


def test_only_a_gm_imports_npcs(table):
    assert send(table.player, **confirmation(table.player), **{"as": "npc"}).status_code == 403
    send(table.gm, **confirmation(table.gm), **{"as": "npc"})
    assert list(imported(table).values_list("seat", "hidden")) == [(None, True)] * 3


@pytest.mark.parametrize(("who", "status"), [("spectator", 403), ("outsider", 404)])
def test_who_may_not_import(table, who, status):
    assert getattr(table, who).get("import_characters").status_code == status
    assert send(getattr(table, who)).status_code == status


def test_an_archived_campaign_takes_nobody(table):
    sent = confirmation(table.gm)
    table.allow(archived=True)
    assert send(table.gm, **sent).status_code == 409
    assert not imported(table)


def test_a_character_file_round_trips(table):
    file = table.other.get("export_character", table.wren).content
    reply = send(table.other, file, **confirmation(table.other, file))
    [copy] = imported(table)
    assert reply["HX-Redirect"] == table.other.url("sheet", copy)
    assert table.other.get("export_character", copy).content == file
    assert "2 characters understood" in send(table.other, json.dumps([json.loads(file)] * 2).encode()).text


@pytest.mark.parametrize(
    "data", [b"\0" * 9, bytes(range(256)), b'{"name": "\\ud800"}', b"[[", b"Name\t\t\n\x01"]
)
def test_rubbish_gets_a_message(table, data):
    assert "cannot be imported yet" in send(table.player, data).text


TITLED = b"The Salt Marches\n\nTam\nStealth d8+d10"


def test_nothing_is_imported_until_a_question_is_answered(table):
    page = send(table.player, TITLED).text
    assert "What is line 1, “The Salt Marches”?" in page
    assert "<h3>Tam</h3>" in page
    sent = confirmation(table.player, TITLED)
    send(table.player, TITLED, **sent)
    assert not imported(table)
    send(table.player, TITLED, **sent, **{"line-1": "skip"})
    assert [each.name for each in imported(table)] == ["Tam"]


def test_answers_do_not_carry_over_to_other_text(table):
    [source] = re.findall(r'name="source" value="(\w+)"', send(table.player, TITLED).text)
    page = send(table.player, b"Tam\nStealth d8+d10", source=source, **{"line-1": "skip"}).text
    assert "1 character understood" in page


def test_a_long_texts_answers_are_kept_while_other_lines_are_shown(table):
    text = "".join(f"Rat {n}: Might 1\n" for n in range(250)).encode()
    page = send(table.player, text, lines_page="2", **{"line-3": "skip"}).text
    assert '<input type="hidden" name="line-3" value="skip">' in page
    assert 'id="line-250"' in page
