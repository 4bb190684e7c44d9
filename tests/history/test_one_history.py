"""The History's five views, its choice of session, and the addresses that earlier manuals gave."""

import pytest
from bs4 import BeautifulSoup

from campaigns.services.sessions import end_session, start_session
from history import frame
from scenes.services import scenes
from story.services import post
from tests.history.test_page import seqs
from tests.rooms.exploring import note
from tests.test_query_counts import count

# What the manuals of 1.0 and 2.0 name under /c/KEY/, and the pages that their navigation led to.
RELEASED_FILTERS = [
    *("rating=Stealth&outcome=fumble&session=1", "q=wall", "character={character}", "player={player}"),
    *("kind=sheet.edit", "kind=sheet", "kind=roll", "scene={scene}", "from=2025-03-14&to=2999-03-14"),
    *("before=5", "counted=yes"),
    *(f"outcome={each}" for each in ("critical", "success", "failure", "win", "tie", "lose")),
]
RELEASED_BOOKS = ["", "session=1", "scene={scene}", "talk=yes", "players=yes", "players=no"]
RELEASED = [
    *(f"{page}?{query}" for page in ("history/", "log.csv") for query in RELEASED_FILTERS),
    *(f"{page}?{query}" for page in ("chronicle/", "chronicle.md") for query in RELEASED_BOOKS),
    *("chronicle/?from=3", "chronicle/?whole=yes", "chronicle.zip", "?at=3", "history/?q=%233"),
    *("sessions/", "sessions/1/recap/", "verify/", "log.jsonl", "log/3/"),
    *("luck/", "luck/?session=1&character={character}&dice=hand"),
]


def page(member, name, *args, **query):
    return BeautifulSoup(member.get(name, *args, **query).text, "html.parser")


def links(soup, selector):
    return {link.get_text(" ", strip=True): link["href"] for link in soup.select(f"{selector} a")}


def evening(table, title=""):
    table.gm.do(start_session, title=title)
    scene = table.gm.do(scenes.prepare_scene, title=f"{title} quay", joining=[table.wren]).key
    table.gm.do(scenes.start_scene, scene=scene)
    table.player.do(post, text="Past [[Odo]] to the [[Mill]]. [[/r Stealth]]", character=table.wren.key)
    roll = table.player.roll(table.wren, "Might", task="lift")
    table.gm.post("award", character=[table.wren.key], count=1)
    table.gm.do(scenes.end_scene, scene=scene)
    table.gm.do(end_session)
    return scene, roll


def test_every_released_address_and_filter_still_works(table):
    scene, _ = evening(table)
    keys = {"scene": scene, "character": table.wren.key, "player": table.player.seat.key}
    for address in RELEASED:
        reply = table.other.client.get(table.other.url("table") + address.format(**keys), follow=True)
        assert reply.status_code == 200, address


@pytest.mark.parametrize("chosen", ["Low Tide", ""])
def test_the_choice_of_session_is_kept_as_the_view_changes(table, chosen):
    evening(table, "Low Tide")
    evening(table, "The Wreck")
    first = page(table.other, "recap", 1) if chosen else page(table.other, "sessions")
    views = links(first, "#views nav")
    assert list(views) == ["Recap", "Story", "Rolls", "Luck", "Everything"]
    for label, address in views.items():
        shown = BeautifulSoup(table.other.client.get(address).text, "html.parser")
        assert links(shown, "#views nav") == views
        assert shown.select_one("#views [aria-current]").text == label
        assert (chosen or "The whole campaign") in shown.select_one(".choices [aria-current]").text


def test_the_view_and_its_filters_are_kept_as_the_session_changes(table):
    evening(table)
    shown = page(table.other, "rolls", outcome="fumble", before=99)
    rolls = table.other.url("rolls")
    assert list(links(shown, ".choices").values()) == [
        f"{rolls}?outcome=fumble",
        f"{rolls}?outcome=fumble&session=1",
    ]


def test_it_opens_at_the_latest_recap(table):
    assert "No game session yet" in table.other.get("look_back").text
    evening(table, "Low Tide")
    evening(table, "The Wreck")
    assert page(table.other, "look_back").h1.text == "The Wreck"


def test_rolls_shows_only_rolls(table):
    evening(table)
    _, roll = evening(table)
    assert seqs(table.other.get("rolls", session=2)) == [roll.seq, roll.seq - 1]
    assert seqs(table.other.get("rolls", session=2, rating="might", kind="post")) == [roll.seq]


def test_an_old_session_is_listed_among_its_neighbours(table, monkeypatch):
    monkeypatch.setattr(frame, "LISTED", 3)
    monkeypatch.setattr(frame, "_LATER", 1)
    for _ in range(7):
        table.gm.do(start_session)
        table.gm.do(end_session)
    shown = page(table.other, "luck", session=3).select_one(".choices")
    assert [name.text[-1] for name in shown.select("b")[1:]] == list("432")
    assert "7 sessions" in shown.text


def test_a_characters_page_lists_its_sessions_scenes_and_growth(table, monkeypatch):
    monkeypatch.setattr("history.views.characters.SESSIONS_PER_PAGE", 1)
    evening(table, "Low Tide")
    table.player.post(
        "edit_row", table.wren, table.wren.rows.get(name="Stealth"), field="value", value="2d10"
    )
    evening(table, "The Wreck")
    newest = page(table.other, "about_character", table.wren)
    assert "Session 2: The Wreck in play The Wreck quay Scene Wren earned 1 advance" in newest.get_text(
        " ", True
    )
    earlier = BeautifulSoup(table.other.client.get(newest.button["hx-get"]).text, "html.parser")
    assert "Low Tide quay Scene Wren raised Stealth from d8+d10 to" in earlier.get_text(" ", True)
    assert earlier.button is None


def test_a_scene_is_listed_for_someone_who_only_rolled_in_it(table):
    scene = table.gm.do(scenes.prepare_scene, title="Ambush", joining=[table.wren]).key
    table.gm.do(scenes.start_scene, scene=scene)
    table.gm.roll(table.odo, "Might", seen_by="gm")
    assert "Ambush" not in table.player.get("about_character", table.odo).text
    table.other.roll(table.odo, "Might")
    assert "Ambush" in table.player.get("about_character", table.odo).text


def test_a_scene_that_someone_stood_hidden_in_is_not_listed_once_they_are_shown(table):
    spy = table.npc()
    scene = table.gm.do(scenes.prepare_scene, title="Ambush", joining=[table.wren, spy]).key
    table.campaign.scenes.get().members.filter(character=spy).update(entrance="hidden")
    table.gm.do(scenes.start_scene, scene=scene)
    table.gm.do(scenes.end_scene, scene=scene)
    table.gm.post("edit_character", spy, field="shown", value="sheet")
    spy.refresh_from_db()
    assert not spy.hidden
    table.gm.roll(spy, "Might")
    assert "Session 1" in table.other.get("about_character", spy).text
    assert "Ambush" not in table.other.get("about_character", spy).text
    assert "Ambush" in table.other.get("about_character", table.wren).text


def test_the_queries_are_few_and_do_not_grow_with_the_sessions(table, monkeypatch):
    monkeypatch.setattr("history.chronicle.passages.PAGE", 9)
    note(table.gm, "Mill", "", "table")
    most = {"chronicle": 15, "sessions": 10, "rolls": 13, "history": 19, "about_character": 11}
    member = table.other
    assert member.client

    def counts():
        about = {"about_character": [table.wren]}
        return {name: count(lambda name=name: member.get(name, *about.get(name, ()))) for name in most}

    for _ in range(3):
        evening(table)
    few = counts()
    for _ in range(4):
        evening(table)
    assert counts() == few
    assert few == most
