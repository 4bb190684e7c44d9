import re
from html import unescape

import pytest

from campaigns.kinds import Struck
from campaigns.log.kinds import KINDS
from campaigns.log.pen import writing
from campaigns.services.sessions import end_session, start_session
from history.filters import Filters, groups, kinds_called
from scenes.services.scenes import end_scene, prepare_scene, start_scene
from tests.cast import say


def seqs(response):
    return [int(seq) for seq in re.findall(r'<li [^>]*data-seq="(\d+)"', response.text)]


def chatter(table, count):
    with writing(table.player.user, table.key) as pen:
        for n in range(count):
            say(pen, line=f"Line {n}")


def test_paging_back_shows_each_entry_once_while_more_arrive(table):
    chatter(table, 70)
    expected = list(range(table.last.seq, table.last.seq - 70, -1))
    response = table.other.get("history", q="line")
    shown = seqs(response)
    while link := re.search(r'hx-get="([^"]+)"', response.text):
        chatter(table, 3)
        response = table.other.client.get(unescape(link[1]))
        shown += seqs(response)
    assert shown == expected


def test_the_timeline_is_divided_by_game_session(table):
    for title in ("The Wreck", ""):
        table.gm.do(start_session, title=title)
        chatter(table, 1)
        table.gm.do(end_session)
        chatter(table, 1)
    headings = re.findall(r'<h2 class="grow[^>]*>([^<]+)', table.player.get("history").text)
    assert headings == [
        *(
            "After session 2",
            "Session 2",
            "After session 1",
            "Session 1: The Wreck",
            "Before any game session",
        )
    ]


def test_more_gives_what_lies_between_two_seqs(table):
    chatter(table, 5)
    last = table.last.seq
    assert seqs(table.player.get("history_more", after=last - 3, before=last)) == [last - 1, last - 2]


def test_nothing_hidden_shows_in_the_entries_or_the_choices(table):
    spy = table.npc("Zanzibar: Poisoning d8+d10")
    table.gm.roll(spy, "Poisoning")
    table.other.roll(table.odo, "Notice", task="eavesdrop", seen_by="gm")
    page = table.player.get("history").text
    assert not re.search(f"Zanzibar|Poisoning|eavesdrop|{spy.key}", page)
    assert seqs(table.player.get("history", kind="roll")) == []
    assert len(seqs(table.other.get("history", kind="roll"))) == 1
    assert len(seqs(table.gm.get("history", kind="roll"))) == 2
    assert f'value="{spy.key}"' in table.gm.get("history").text


def test_a_hidden_character_looks_like_one_that_does_not_exist(table):
    spy = table.npc()
    nobody = "0123456789ab"
    hidden, unknown = (table.player.get("history", character=key).text for key in (spy.key, nobody))
    assert hidden.replace(spy.key, nobody) == unknown
    assert "There is no such character" in unknown


def test_a_bad_filter_is_explained_beside_its_field_and_kept(table):
    response = table.player.get("history", session="soon", q="<wall>")
    assert response.status_code == 422
    assert re.search(r'name="session"\s+aria-invalid="true"[^>]*value="soon"', response.text)
    assert "takes a whole number" in response.text
    assert 'value="&lt;wall&gt;"' in response.text


@pytest.mark.parametrize("name", Filters.base_fields)
def test_nonsense_in_any_filter_is_refused(table, name):
    for page in ("history", "history_more", "log_csv"):
        for nonsense in ("a\x01b", "9" * 5000):
            assert table.player.get(page, **{name: nonsense}).status_code == 422


def test_the_download_holds_what_the_page_lists(table):
    chatter(table, 5)
    page = table.player.get("history", q="line", before=table.last.seq - 1)
    link = unescape(re.search(r'href="([^"]*log.csv[^"]*)"', page.text)[1])
    lines = b"".join(table.player.client.get(link).streaming_content).splitlines()[1:]
    assert [int(line.split(b",")[0]) for line in reversed(lines)] == seqs(page)
    assert len(lines) == 3


def test_a_number_opens_its_entry_or_stays_in_the_history(table):
    secret = table.other.roll(table.odo, "Notice", seen_by="gm").seq
    assert table.other.get("history", q=f"#{secret}")["Location"] == table.other.url("entry", secret)
    for seq in (secret, 0, 99999, 10**15):
        page = table.player.get("history", q=f"#{seq}").text
        assert f"This campaign has no entry #{seq} that you can see." in page
        assert 'id="filters"' in page


def test_only_members_read_the_history(table):
    table.gm.do(start_session)
    for page in (("history",), ("history_more",), ("log_csv",), ("recap", 1)):
        assert table.outsider.get(*page).status_code == 404
        assert table.spectator.get(*page).status_code == 200


def test_every_kind_is_in_one_of_a_few_choices():
    assert len(groups()) == 8
    assert sorted(kind for group in groups() for kind in kinds_called(group)) == sorted(KINDS)


@pytest.mark.parametrize(("query", "more"), [({}, 4), ({"q": "wren"}, 2), ({"q": "zebra"}, 0)])
def test_the_queries_do_not_grow_with_the_log(table, django_assert_num_queries, query, more):
    client = table.player.client
    url = table.player.url("history")
    for _ in range(2):
        chatter(table, 520)
        with django_assert_num_queries(11 + more):
            client.get(url, query)


def test_strikes_made_in_bulk_are_in_the_history_but_not_the_feed(table):
    chatter(table, 1)
    said = table.last.seq
    strike = table.gm.do(lambda pen: pen.append(Struck(target=said, bulk=True))).seq
    assert seqs(table.player.get("history"))[0] == seqs(table.player.get("entry", strike))[0] == strike
    assert seqs(table.player.get("table"))[-1] == said


def test_a_whispers_strike_is_listed_only_for_its_readers(table):
    table.gm.post("say", text="Psst", to=table.player.seat.key)
    table.gm.post("strike", table.last.seq)
    strike = table.last.seq
    for member, told in ((table.gm, True), (table.player, True), (table.other, False)):
        for query in ({}, {"q": "deleted"}, {"kind": "strike"}):
            assert (strike in seqs(member.get("history", **query))) == told
        assert (b"deleted the words" in b"".join(member.get("log_csv"))) == told
        assert ("the words of" in member.get("find", q="deleted").text) == told


def test_a_scene_has_a_heading_and_a_filter_that_spans_its_stretches(table):
    reef, cave, plot = (table.gm.do(prepare_scene, title=title) for title in ("Reef", "Cave", "Plot"))
    rolls = []
    for scene in (reef, cave, reef):
        table.gm.do(start_scene, scene=scene.key)
        rolls.append(table.player.type("3").seq)
    table.gm.do(end_scene, scene=reef.key)
    table.player.type("3")
    assert seqs(table.other.get("history", scene=reef.key, kind="roll")) == [rolls[2], rolls[0]]
    page = table.other.get("history", kind="roll").text
    assert re.findall(r'\?scene=\w+">(\w+)', page) == ["Reef", "Cave", "Reef"]
    assert "Plot" not in page
    unplayed, missing = (table.other.get("log_csv", scene=key) for key in (plot.key, "0" * 12))
    assert unplayed.status_code == missing.status_code == 422
