"""A void or a strike is open in the log's download, but pages tell only those who could see its target."""

import json
import re

import pytest

from campaigns.kinds import Voided
from campaigns.log.visibility import in_the_history, newest
from campaigns.services.sessions import start_session
from common import db
from rolls.services import calls
from rolls.services.mistakes import reveal_roll, void_roll
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from story.striking import strike_words
from tests.notify.discord.conftest import Channel
from twofold.api.tokens import create_token

TOLD = ("voided roll #", "deleted the words of #")


def void_as_2_0_did(table):
    """Pia's hidden roll, voided as 2.0 did it and struck, with the void's reason struck too."""
    roll = table.player.roll(table.wren, "Might", task="steal", seen_by="gm")
    void = table.gm.do(lambda pen: pen.append(Voided(target=roll.seq), words={"reason": "Too soon"}))
    db.update(roll, voided=void.seq)
    for seq in (void.seq, roll.seq):
        table.gm.do(strike_words, seq=seq)
    return roll


@pytest.fixture
def roll(table):
    return void_as_2_0_did(table)


def by_api(member):
    headers = {"Authorization": f"Bearer {create_token(user=member.user, name='bot')}"}
    return member.client.get(f"/api/campaigns/{member.campaign}/log", headers=headers).text


READS = {
    "stream": lambda member: member.get("news", after=1).text,
    "history": lambda member: member.get("history").text,
    "search": lambda member: member.get("history", q="#").text,
    "csv": lambda member: b"".join(member.get("log_csv")).decode(),
    "api": by_api,
}


def says(page):
    """Which of the two sentences a page holds. It may link an entry's number."""
    return [sentence.removesuffix(" #") in page for sentence in TOLD]


@pytest.mark.parametrize("where", READS)
def test_only_those_who_saw_the_roll_are_told(table, roll, where):
    assert says(READS[where](table.other)) == [False, False]
    assert says(READS[where](table.player)) == [True, True]
    assert says(READS[where](table.gm)) == [True, True]


def test_they_have_no_page_and_no_number_for_anyone_else(table, roll):
    for seq in range(roll.seq + 1, roll.seq + 4):
        assert table.other.get("entry", seq).status_code == 404
        assert table.other.get("history", q=f"#{seq}").status_code == 422
        assert table.player.get("entry", seq).status_code == 200


def test_revealing_the_roll_tells_everyone(table, roll):
    table.gm.do(reveal_roll, seq=roll.seq)
    assert in_the_history(table.other.seat).filter(kind__in=("void", "strike")).count() == 3


def test_the_download_still_has_them_open(table, roll):
    lines = b"".join(table.other.get("log_jsonl")).splitlines()[roll.seq :]
    assert [json.loads(json.loads(line)["facts"])["kind"] for line in lines] == ["void", "strike", "strike"]


def test_the_reason_for_a_void_is_as_hidden_as_its_roll(table):
    roll = table.player.roll(table.wren, "Might", seen_by="gm")
    table.gm.do(void_roll, seq=roll.seq, reason="The assassin is asleep")
    assert "assassin" in table.player.get("table").text
    assert "voided roll" not in table.other.get("table").text
    assert b"assassin" not in b"".join(table.other.get("log_jsonl"))


def test_striking_a_hidden_call_takes_its_task_from_a_revealed_answer_at_once(table):
    attempt = Attempt(task="steal", seen_by="gm")
    asked = {"characters": [table.wren.key], "kind": "ability", "rating": "Stealth", "terms": Terms()}
    call = table.gm.do(calls.call_for, **asked, attempt=attempt)
    told = table.last.seq
    table.player.do(calls.answer_call, call=call.key, character=table.wren.key)
    answer = table.campaign.entries.get(kind="roll").seq
    table.gm.do(reveal_roll, seq=answer)
    before = table.last.seq
    table.gm.do(strike_words, seq=told)
    news = table.other.get("news", after=before, follows="item").text
    assert "Stealth" in news
    assert "steal" not in news.replace("Stealth", "")


def test_the_recap_tells_nothing(table):
    table.gm.do(start_session, title="The Wreck")
    void_as_2_0_did(table)
    page = table.other.get("recap", 1).text
    assert [word for word in ("voided roll #", "struck", "Too soon") if word in page] == []


def test_nothing_is_unread(table, roll):
    assert table.other.get("waiting").json()["unread"] == []


def test_the_tv_tells_nothing(table, client):
    table.gm.post("pair_screen", code=re.search(r'data-code="(\w+)"', client.get("/screen/").text)[1])
    shown = table.other.roll(table.odo, "Might", task="heave")
    before = table.last.seq
    void_as_2_0_did(table)
    page = client.get("/screen/").text
    news = client.get("/screen/news", {"after": before}).text
    assert shown.words["task"] in page
    assert [word for word in ("voided", "struck", "Too soon") if word in page + news] == []


def test_discord_is_told_nothing(table):
    channel = Channel()
    channel.connect(table)
    void_as_2_0_did(table)
    assert channel.deliver(table) == []


def test_a_page_of_the_feed_is_full_however_many_it_leaves_out(table, roll):
    table.other.roll(table.odo, "Might")
    seat = table.other.seat
    told = list(in_the_history(seat).order_by("seq"))
    assert newest(seat, before=seat.campaign.seq + 1, limit=2) == told[:-3:-1]


def test_the_newest_entries_are_one_plain_query(table, django_assert_num_queries):
    table.gm.do(void_roll, seq=table.other.roll(table.odo, "Might").seq, reason="Misread")
    seat = table.other.seat
    with django_assert_num_queries(1) as made:
        newest(seat, before=seat.campaign.seq + 1, limit=50)
    assert made[0]["sql"].count("SELECT") == 1
