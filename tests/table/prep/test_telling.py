"""Reading aloud, and showing a picture."""

import pytest

from table.screen import showing
from tests.archives.zips import exported, unpack
from world.services import add_note, change_note


def posts(table):
    return [entry.words["text"] for entry in table.campaign.entries.filter(kind="post").order_by("seq")]


@pytest.mark.parametrize(
    ("quote", "said"),
    [
        ("> Tar, *wet* rope\n> and ==a lamp==. ^lamp", "Tar, *wet* rope\nand a lamp."),
        ("> [!quote] If they look\n> One.\n>\n> Two.", "One.\n\nTwo."),
        ("> A lamp ||zyz|| burns.%%zyz%%\n>\n> > [!secret]\n> > zyz", "A lamp burns."),
        ("> [[Zyz/Zyz traitor|A stranger]] waits at [[Quay]].", "A stranger waits at [[Quay]]."),
        ("> See [[Quay#Zyz]] and [[Quay|the steps]].", "See [[Quay]] and [[Quay|the steps]]."),
        ("> The [[Nobody#Zyz]] waits.[^1]\n\n[^1]: zyz", "The Nobody waits."),
        ("> Hush.\n>\n> ![[Zyz traitor]]", "Hush."),
        ("> Hush {{zyz}} `dice: [[Zyz]]` now [[/gmroll zyz]].", "Hush now."),
        ("> Pay, or [[/r Haggle vs 2 # zyz]] now.", "Pay, or Haggle vs 2 now."),
        ("> They come.\n> Zyz x2: Blades 2d8", "They come."),
        ("> [The door][zyz] opens.\n\n## Later\n\n[zyz]: Zyz/Plan.md", "The door opens."),
    ],
)
def test_a_quote_is_posted_without_what_is_the_gms_alone(table, prep, quote, said):
    table.gm.do(add_note, title="Zyz traitor", body="zyz")
    table.gm.do(add_note, title="Quay", audience="table")
    prep(quote).press("Read aloud")
    assert posts(table) == [said]
    assert table.last.facts.narration
    assert table.last.audience == "table"


def test_a_hidden_notes_new_title_is_not_read_aloud(table, prep):
    keeper = table.gm.do(add_note, title="The keeper")
    note = prep("> [[The keeper]] nods.")
    table.gm.do(change_note, key=keeper.key, title="The murderer")
    note.press("Read aloud")
    assert posts(table) == ["The keeper nods."]


def test_a_quote_in_a_secret_cannot_be_read_aloud(prep):
    assert not prep("> [!secret]\n> > Hush.").controls("Read aloud")


def test_a_quote_is_read_once_and_marked_until_it_is_struck(table, prep):
    note = prep("## Quay\n\n> Gulls.\n\n> Gulls.")
    control = note.controls("Read aloud")[0]
    note.send(control)
    note.send(control)
    note.edit("## Quay", "## Docks\n\nMore words.")
    assert note.says().count("✓ Read aloud") == 1
    again = note.controls("Again")[0]
    note.send(again)
    note.send(again)
    assert posts(table) == ["Gulls.", "Gulls."]
    for entry in table.campaign.entries.filter(kind="post"):
        table.gm.post("strike", entry.seq)
    assert "✓" not in note.says()


def test_marks_are_in_the_archive(table, prep):
    prep("> Gulls.").press("Read aloud")
    assert f'"made":[{table.last.seq}]' in str(unpack(exported(table.gm))["prep.jsonl"]).replace(
        " ", ""
    ).replace("'", '"')


def test_show_gives_the_table_and_the_screen_just_that_picture(table, prep, picture):
    shown, other = picture(), picture()
    note = prep(f"![The traitor](picture:{shown})\n\n![](picture:{other})")
    assert table.player.get("picture", shown).status_code == 404
    seq = table.campaign.seq
    note.press("Show: The traitor")
    note.press("Show: The traitor")
    assert posts(table) == [f"![](picture:{shown})"]
    assert "✓ Shown" in note.says()
    assert f"shown-{shown}" in table.player.get("news", after=seq, follows="shown_picture").text
    assert showing.context(table.campaign)["shown_picture"] == shown
    assert table.player.get("picture", shown).status_code == 200
    assert table.player.get("picture", other).status_code == 404
    assert table.player.get("note", note.note).status_code == 404
    table.gm.post("strike", table.last.facts.post)
    assert table.player.get("picture", shown).status_code == 404
    assert not showing.context(table.campaign)["shown_picture"]


def test_a_shown_picture_is_in_the_recap_until_it_is_struck(table, prep, picture):
    prep(f"![The traitor](picture:{picture()})").press("Show")
    post = table.last.facts.post
    page = table.player.get("recap", 1).text
    assert f'{table.player.url("entry", post)}">A picture</a>' in page
    assert "traitor" not in page
    assert "a secret" not in page
    table.gm.post("strike", post)
    assert "A picture" not in table.player.get("recap", 1).text


def test_a_shown_picture_is_announced_as_one(table, prep, picture):
    prep(f"![The mere](picture:{picture()})").press("Show")
    assert 'data-say="Mara: a picture"' in table.player.get("table").text
