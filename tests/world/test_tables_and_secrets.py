"""An open table that is rolled for everyone brings out nothing that only its roller may see."""

import pytest

from campaigns.log.pen import write
from tests.rooms.exploring import note
from tests.world.rolling import forms, roll
from world.prose import prose
from world.reveals.keys import keyed_secrets
from world.services import change_note
from world.tables import services
from world.tables.jinja import with_rolls
from world.tables.reading import tables_in


def logged(table):
    return str([entry.words for entry in table.campaign.entries.filter(kind="roll")]).lower()


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("A light %%Zyzzyva lit it%% moves", "A light moves"),
        ("A light ||Zyzzyva `dice: 1d6`||", "A light"),
        ("*A %%b* Zyzzyva *c%% light*", "A light"),
        ("[[Keep|the %%Zyzzyva%% keep]]", "the keep"),
        ("A light\n   > [!secret]\n   > Zyzzyva", "A light"),
        ("![[Plots]]", "Plots"),
        ("[[Plots]]", "Plots"),
        ("`dice: [[Plots^plots]]`", "Plots (not rolled)"),
        ("`dice: [[Keep^lies]]`", "Keep (not rolled)"),
        ("![[Keep#^lies]]", "Keep"),
        ("[[Keep#Zyzzyva]]", "Keep"),
        ("[[Plots#Zyzzyva]]", "Plots"),
        ("[[Zyzzyva/Plots]]", "Plots"),
        ("A map ![[Zyzzyva.png]]", "A map"),
        ("[[Sky]]", "fog"),
    ],
)
def test_a_line_says_what_it_says_to_a_player(table, load_dice, line, result):
    plots = note(table.gm, "Plots", "## Zyzzyva\n1. Zyzzyva\n2. Zyzzyva\n^plots")
    plots.path = "Zyzzyva/Plots.md"
    plots.save()
    note(table.gm, "Keep", "> [!secret]\n> ## Zyzzyva\n> 1. Zyzzyva\n> 2. Zyzzyva\n> ^lies", "table")
    note(table.gm, "Sky", "## Sky %%Zyzzyva%%\n1. fog %%Zyzzyva%%\n2. rain", "table")
    source = note(table.gm, "T", f"## Seen %%Zyzzyva%% at [[Keep#Zyzzyva]]\n1. {line}\n2. Salt", "table")
    load_dice(1, 1)
    roll(table.gm, source)
    assert table.last.words == {"task": "Seen at Keep", "result": result}
    assert "zyzzyva" not in logged(table)


def test_a_line_that_is_all_secret_is_not_counted(table, load_dice):
    source = note(table.gm, "T", "1. a\n2. %%Zyzzyva%%\n3. c", "table")
    load_dice(2)
    reply = roll(table.gm, source)
    assert (table.last.facts.roll, table.last.words["result"]) == ("sum 1d2", "c")
    assert '"line": "2"' in reply["HX-Trigger"]


def test_a_hidden_table_that_is_shared_keeps_its_secrets(table, load_dice):
    load_dice(1)
    roll(
        table.gm,
        note(table.gm, "Zyzzyva", "| d2 | A | B %%Zyzzyva%% |\n|-|-|-|\n| 1-2 | a %%Zyzzyva%% | b |"),
    )
    assert table.last.words == {"task": "A table", "result": "A: a; B: b"}


def test_the_faces_that_reveal_a_secret_are_no_part_of_a_line(table):
    source = note(table.gm, "T", "1. a %%x%%\n2. b\n\n> [!secret]\n> 1. c\n> 2. d", "table")
    seat = table.gm.seat
    html = prose(source.text, seat, source, reveals=True)
    assert "reveal" in html
    assert [drawn.words for drawn in tables_in(html)] == [["a", "b"], ["c", "d"]]
    for form in forms(table.gm, source):
        assert form.fields["table"] in with_rolls(html, source, seat)


def test_a_player_does_not_roll_out_what_only_they_were_told(table, load_dice, api):
    source = note(
        table.gm, "T", "1. a %%Zyzzyva%%\n2. b\n\n## More\n> [!secret]\n> 1. Zyzzyva\n> 2. c", "table"
    )
    for secret in keyed_secrets(source.text):
        address = f"notes/{source.key}/secrets/{secret.key}/reveal"
        assert (
            api(table.gm).post(address, readers=[table.player.seat.key], nonce=secret.key * 2).status_code
            == 200
        )
    load_dice(1, 1)
    roll(table.player, source)
    assert table.last.words["result"] == "a"
    assert roll(table.player, source, place=1).status_code == 409
    assert "zyzzyva" not in logged(table)
    roll(table.player, source, "gm", place=1)
    assert table.last.words["result"] == "Zyzzyva"


def test_a_note_that_is_hidden_while_it_is_read_is_not_rolled(table, monkeypatch):
    source = note(table.gm, "T", "1. a\n2. b", "table")
    read = services.as_read_aloud

    def meanwhile(found):
        write(table.gm.user, table.key, lambda pen: change_note(pen, key=source.key, audience="gm"))
        return read(found)

    monkeypatch.setattr(services, "as_read_aloud", meanwhile)
    assert roll(table.gm, source).status_code == 409
    assert logged(table) == "[]"
