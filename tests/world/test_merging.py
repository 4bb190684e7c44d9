"""Every long text that saves itself brings two people's lines together."""

import pytest

from campaigns.services.sessions import start_session
from scenes.services.scenes import prepare_scene
from world.services import add_note, change_note


@pytest.fixture(params=["notes", "gm_note", "summary", "description", "words", "abilities"])
def long_text(request, table):
    """How to save the field, and how to read it."""
    field = request.param
    table.gm.do(start_session)
    scene = table.gm.do(prepare_scene, title="Docks")
    route, stored = {
        "notes": (["edit_character", table.wren], lambda: table.campaign.characters.get(name="Wren")),
        "gm_note": (["edit_character", table.wren], lambda: table.campaign.characters.get(name="Wren")),
        "summary": (["edit_session", 1], lambda: table.campaign.game_sessions.get()),
        "description": (["edit_setting"], lambda: table.campaign),
        "words": (["edit_scene", scene], lambda: table.campaign.scenes.get()),
        "abilities": (["edit_template"], lambda: table.campaign.template),
    }[field]

    def save(value, **was):
        return table.gm.post(*route, field=field, value=value, **was)

    save("Rope\nOars")
    return save, lambda: getattr(stored(), field)


def test_different_lines_are_both_kept(long_text):
    save, read = long_text
    save("Salt\nRope\nOars", was="Rope\nOars")
    reply = save("Rope\r\nOars\r\nTar\r\n", was="Rope\r\nOars")
    assert reply.status_code < 300
    assert read() == "Salt\nRope\nOars\nTar"


def test_the_same_line_is_a_clash_that_holds_both(long_text):
    save, read = long_text
    save("Chain\nOars", was="Rope\nOars")
    reply = save("Twine\nOars", was="Rope\nOars")
    assert reply.status_code == 409
    assert reply.json().keys() == {"detail", "field", "now", "both"}
    assert reply.json()["now"] == "Chain\nOars"
    assert reply.json()["both"] == "Chain\nTwine\nOars"
    assert read() == "Chain\nOars"


def test_a_merged_text_keeps_to_the_limit(table):
    table.gm.post("edit_character", table.wren, field="notes", value="a" * 15_000, was="")
    reply = table.player.post("edit_character", table.wren, field="notes", value="b" * 15_000, was="")
    assert reply.status_code == 422


def test_two_people_can_both_start_an_empty_text(table):
    table.gm.post("edit_character", table.wren, field="notes", value="Owes money", was="")
    table.player.post("edit_character", table.wren, field="notes", value="Rich", was="")
    assert table.campaign.characters.get(name="Wren").notes == "Owes money\nRich"


@pytest.mark.parametrize("at", ["", "loot"])
def test_two_players_who_add_the_same_line_get_both_but_one_who_saves_twice_gets_one(table, at):
    was = "## Loot\n\nTeh chest"
    journal = table.player.do(add_note, title="Journal", body=was, audience="table")

    def save(member, body, was):
        return member.do(change_note, key=journal.key, body=body, was={"text": was}, at=at).text

    paid = f"{was}\n10 silver"
    assert [save(table.player, paid, was) for _ in range(2)] == [paid, paid]
    both = save(table.other, paid, was)
    assert both == f"{paid}\n10 silver"
    mended = both.replace("Teh", "The")
    assert [save(each, mended, both) for each in (table.player, table.other)] == [mended, mended]
