"""What the table's story leaves to the history, and what it draws in full."""

import re

from campaigns.log.pen import writing
from campaigns.pictures.services import add_picture
from campaigns.services.sessions import edit_session, start_session
from characters.kinds import AdvancesAwarded
from common.text import Edit
from story.feed.markup import FEED_LENGTH
from tests.rooms.exploring import drawn
from tests.story.test_feed import feed
from tests.test_query_counts import count
from world import services


def wound(member, table, value="4"):
    member.post("edit_row", table.wren, table.wren.rows.get(name="Health"), field="value", value=value)


def test_a_change_to_a_sheet_is_only_in_its_players_story_and_only_if_another_made_it(table):
    wound(table.player, table, "5")
    before = table.last.seq
    wound(table.gm, table)
    [line] = feed(table.player)
    assert "Wren lost 1 Health" in line
    assert feed(table.other) == []
    assert feed(table.gm) == []
    assert "Health from 5 to 4" in table.other.get("history").text
    news = table.other.get("news", after=before - 1).text
    assert re.findall(r'data-for="(\w+)"', news) == ["nobody", table.player.seat.key]


def test_a_page_is_full_and_takes_the_same_queries_after_much_bookkeeping(table):
    rolls = [table.other.type("3").seq for _ in range(FEED_LENGTH + 1)]
    few = count(lambda: feed(table.other))
    award = AdvancesAwarded(character=table.wren.key, character_name="Wren", before=0, after=1)
    with writing(table.gm.user, table.key) as pen:
        for _ in range(150):
            pen.append(award)
    assert count(lambda: feed(table.other)) == few
    assert len(feed(table.other)) == FEED_LENGTH
    assert sum("card" in item for item in feed(table.player)) == FEED_LENGTH
    assert f'data-seq="{rolls[0]}"' in table.player.get("earlier", rolls[1]).text


def test_a_handout_shows_its_title_and_open_picture_while_it_can_be_read(table):
    secret, shown = (add_picture(table.gm.seat, drawn()).key for _ in range(2))
    body = f"> [!secret]\n> ![](picture:{secret})\n\n![](picture:{shown})"
    note = table.gm.do(services.add_note, title="The chart", body=body, audience="table")
    [item] = feed(table.other)
    assert "The chart" in item
    assert shown in item
    assert secret not in item
    table.gm.do(services.change_note, key=note.key, audience=[table.player.seat.key])
    assert "The chart" not in "".join(feed(table.other))
    assert shown not in "".join(feed(table.other))
    assert "The chart" in table.player.get("news", after=0).text
    assert "The chart" not in table.other.get("news", after=0).text


def test_the_summary_that_stands_is_drawn_as_markdown(table):
    table.gm.do(start_session)
    for field, value in (("summary", "We *rowed*."), ("title", "Low Tide"), ("summary", "We *sailed*.")):
        table.gm.do(edit_session, number=1, edit=Edit(field, value))
    story = "".join(feed(table.other))
    assert "We <em>sailed</em>." in story
    assert "rowed" not in story
    assert "wrote the title" not in story


def test_joined_sessions_keep_both_summaries_until_one_is_written_for_the_whole(table):
    for number, summary in ((1, "We rowed."), (2, "We sank.")):
        table.gm.do(start_session)
        table.gm.do(edit_session, number=number, edit=Edit("summary", summary))
        table.gm.post("end_session", session=number)
    assert table.gm.post("join_session", 2, into=1).status_code < 300
    story = "".join(feed(table.other))
    assert "<p>We rowed.</p>" in story
    assert "<p>We sank.</p>" in story
    assert table.gm.do(start_session).number == 3
    table.gm.do(edit_session, number=1, edit=Edit("summary", "We rowed. We sank. We swam."))
    assert "".join(feed(table.other)).count("<p>We ") == 1
