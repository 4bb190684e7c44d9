"""Answers, contests, orders and re-judgings have their task and all their characters, wherever they show."""

import re
from html import unescape

import pytest

from campaigns.log.tasks import borrowers
from campaigns.services.sessions import start_session
from characters.models import Character
from notify.discord.messages import next_message
from notify.discord.models import Webhook
from rolls.cards.sentences import describe
from rolls.kinds import Contest, Order
from rolls.services.calls import Side, answer_all, answer_call, call_for, start_contest
from rolls.services.mistakes import rejudge_roll, reveal_roll
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from story.feed.markup import items
from story.striking import strike_words
from tests.archives.zips import exported, imported
from tests.history.test_csv import rows
from tests.history.test_filters import found
from tests.history.test_page import seqs

TASK = "Sneak past the ogre"


def call(table, *characters, kind="ability", rating="Stealth", seen_by="table"):
    keys = [character.key for character in characters]
    attempt = Attempt(TASK, seen_by)
    return table.gm.do(call_for, characters=keys, kind=kind, rating=rating, terms=Terms(), attempt=attempt)


def answer(table, seen_by="table"):
    asked = call(table, table.wren, table.odo, seen_by=seen_by)
    return table.player.do(answer_call, call=asked.key, character=table.wren.key)


def rejudged_answer(table):
    once = table.gm.do(rejudge_roll, seq=answer(table).seq, meant="3")
    return table.gm.do(rejudge_roll, seq=once.seq, meant="1")


def rejudged_roll(table):
    return table.gm.do(rejudge_roll, seq=table.player.roll(table.wren, "Stealth", task=TASK).seq, meant="3")


def contest(table):
    sides = (Side(table.wren.key, "Might"), Side(table.odo.key, "Guns"))
    table.gm.do(answer_all, call=table.gm.do(start_contest, sides=sides, attempt=Attempt(TASK)).key)
    return table.campaign.entries.get(kind=Contest.kind)


def order(table):
    table.gm.do(answer_all, call=call(table, table.wren, table.odo, kind="attribute", rating="Might").key)
    return table.campaign.entries.get(kind=Order.kind)


def places_with_the_task(member, entry):
    def card(response):
        return re.search(
            rf'data-seq="{entry.seq}" data-seat.*?data-say="([^"]*)"(.*?)</header>', response.text, re.S
        )

    feed = member.get("table")
    table_card = card(feed)
    # In the feed, a call says its task once for all that it holds.
    its_call = re.search(rf'data-holds="[\d ]* {entry.seq}\b(.*?)</header>', feed.text, re.S)
    places = {
        "feed": "ogre" in (its_call[1] if its_call else table_card[2]),
        "copy": "ogre" in table_card[1],
        "history": "ogre" in card(member.get("history"))[2],
        "page": "ogre" in card(member.get("entry", entry.seq))[2],
        "search": entry.seq in found(member, q="ogre", kind=entry.kind, character=member_of(entry)),
        "csv": any(row["task"] == TASK for row in rows(member) if row["seq"] == str(entry.seq)),
    }
    return {place for place, has in places.items() if has}


def member_of(entry):
    return entry.character or entry.facts.order[-1].character


def on_discord(table, after):
    return next_message(Webhook(campaign=table.campaign, cursor=after)).text


EVERYWHERE = {"feed", "copy", "history", "page", "search", "csv"}


@pytest.mark.parametrize("make", [answer, rejudged_answer, rejudged_roll, contest, order])
def test_a_task_shows_everywhere_until_its_one_entry_is_struck(table, make):
    entry = make(table)
    campaign = table.campaign
    assert places_with_the_task(table.other, entry) == EVERYWHERE
    assert TASK in on_discord(table, entry.seq - 1).splitlines()[0]
    holder = campaign.entries.get(words_text__contains="ogre")
    assert entry in borrowers(holder)
    assert entry.seq in seqs(table.other.get("entry", holder.seq))

    table.gm.do(strike_words, seq=holder.seq)
    assert places_with_the_task(table.gm, entry) == set()
    assert "ogre" not in on_discord(table, 0)


@pytest.mark.parametrize("seen_by", ["gm", "blind"])
def test_revealing_an_answer_reveals_its_task_and_no_more_of_the_call(table, seen_by):
    entry = answer(table, seen_by)
    assert found(table.spectator, q="ogre") == []
    table.gm.do(reveal_roll, seq=entry.seq)
    assert places_with_the_task(table.spectator, entry) == EVERYWHERE
    assert found(table.spectator, q="ogre") == [entry.seq]
    assert table.spectator.get("entry", entry.parent).status_code == 404
    assert "asked for" not in table.spectator.get("entry", entry.seq).text
    assert TASK in on_discord(table, 0)
    again = table.gm.do(rejudge_roll, seq=entry.seq, meant="4")
    assert places_with_the_task(table.spectator, again) == EVERYWHERE


def test_an_open_answer_keeps_a_hidden_calls_task_from_the_table(table):
    spy = table.npc()
    asked = call(table, spy)
    Character.objects.filter(pk=spy.pk).update(hidden=False)
    entry = table.gm.do(answer_call, call=asked.key, character=spy.key)
    assert entry.audience == "table"
    assert places_with_the_task(table.player, entry) == set()
    assert "ogre" not in table.player.get("entry", entry.seq).text + on_discord(table, 0)


def test_a_calls_page_lists_only_the_answers_that_its_reader_may_see(table):
    entry = answer(table, "blind")
    assert entry.seq in seqs(table.gm.get("entry", entry.parent))
    assert seqs(table.player.get("entry", entry.parent)) == [entry.parent]


def test_a_recap_names_an_answers_task(table, load_dice):
    table.gm.do(start_session)
    load_dice(8, 9)
    answer(table)
    assert f"Wren: {TASK}" in unescape(table.other.get("recap", 1).text)


def test_either_side_of_a_contest_finds_it(table):
    entry = contest(table)  # Whatever the coins, Guns on scale C beats Might on scale B.
    for query in (
        {"character": table.odo.key},
        {"character": table.wren.key},
        {"rating": "guns"},
        {"q": "odo"},
    ):
        assert found(table.gm, kind="contest", **query) == [entry.seq]
    assert found(table.gm, rating="gun") == []
    by_outcome = [
        found(table.gm, character=character.key, outcome=outcome)
        for character in (table.wren, table.odo)
        for outcome in ("win", "lose")
    ]
    assert by_outcome == [[], [entry.seq], [entry.seq], []]
    [row] = rows(table.gm, kind="contest", character=table.odo.key)
    named = ("character", "outcome", "characters", "opponent", "opponent_ability", "winner")
    assert [row[name] for name in named] == ["Wren", "lose", "Wren; Odo", "Odo", "Guns", "Odo"]
    assert row["opponent_total"] == str(entry.facts.opponent.total)


def test_each_of_several_characters_finds_their_call_and_order(table):
    entry = order(table)
    bystander = table.other.make("Tam: Might 2")
    for kind in ("call", "order"):
        for character in (table.wren, table.odo):
            [row] = rows(table.gm, kind=kind, character=character.key)
            assert sorted(row["characters"].split("; ")) == ["Odo", "Wren"]
    assert found(table.gm, kind="order", q="odo wren") == [entry.seq]
    assert found(table.gm, kind="call", character=bystander.key) == []


def test_tasks_are_fetched_for_a_whole_batch_at_once(
    table, django_assert_num_queries, django_assert_max_num_queries
):
    plain = [table.player.type("2d8 vs 2", task="Swim") for _ in range(3)]
    answers = [answer(table) for _ in range(5)]
    with django_assert_num_queries(0):
        assert [described.task for described in describe(plain, {})] == ["Swim"] * 3
    with django_assert_num_queries(1):
        assert [described.task for described in describe(answers, {})] == [TASK] * 5
    seat = table.gm.seat
    with django_assert_max_num_queries(3):  # Also the faces, and the wording of a critical or a fumble.
        assert all(TASK in item for item in items(answers, {}, seat))


def test_striking_a_hidden_call_redraws_its_revealed_answer_and_nothing_else(table):
    entry = answer(table, "gm")
    table.gm.do(reveal_roll, seq=entry.seq)
    after = table.last.seq
    table.gm.do(strike_words, seq=entry.parent)
    news = table.spectator.get("news", after=after, follows="item").text
    parts = "".join(re.findall("<template.*?</template>", news, re.DOTALL))
    assert re.findall(r'data-seq="(\d+)"', parts) == [str(entry.seq)]
    assert "ogre" not in parts


def test_a_moved_campaigns_contest_keeps_its_task(table):
    entry = contest(table)
    assert places_with_the_task(imported(table.gm, exported(table.gm)), entry) == EVERYWHERE
