"""Stars on posts and rolls."""

from secrets import token_hex

from bs4 import BeautifulSoup

from campaigns.models import Seat
from notify.waiting.unread import unread_by
from story.services import post
from story.stars.counting import stars_in
from tests.rolls.test_asking import ask
from tests.story.test_feed import answer, feed
from twofold.api.tokens import create_token


def star(member, entry, value="on", **more):
    return member.post("star", entry.seq, value=value, **more)


def control(html, entry):
    return BeautifulSoup(html.replace("\ndata: ", "\n"), "html.parser").find(id=f"stars-{entry.seq}")


def shown(member, entry):
    return control("".join(feed(member)), entry)


def count(table):
    return stars_in(table.campaign, 1, table.campaign.seq)


def test_a_writer_learns_who_starred_their_post(table):
    written = table.player.do(post, text="The tide turns.")
    star(table.spectator, written)
    star(table.gm, written)
    assert "own" in shown(table.player, written)["class"]
    assert shown(table.player, written).small.text == "Sam and Mara"
    assert shown(table.other, written).b.text == "2"
    assert shown(table.gm, written).input.has_attr("checked")
    assert not shown(table.other, written).input.has_attr("checked")


def test_starring_twice_is_once_and_can_be_taken_back(table):
    roll = table.player.type("3")
    star(table.other, roll)
    star(table.other, roll)
    assert table.last.seq == roll.seq + 1
    assert count(table) == {roll.seq: 1}
    star(table.other, roll, "off")
    star(table.other, roll, "off")
    assert table.last.seq == roll.seq + 2
    assert count(table) == {}


def test_a_star_is_no_line_and_no_news(table):
    roll = table.player.type("3")
    Seat.objects.update(seen=roll.seq)
    star(table.other, roll)
    assert len(feed(table.gm)) == 1
    assert unread_by(table.gm.seat) == []
    assert "Otto starred" in table.gm.get("history").text


def test_open_pages_get_their_own_drawing_of_a_star(table):
    before = table.last.seq
    roll = table.player.type("3")
    star(table.other, roll)
    for follows, after in (("stars?", roll.seq), ("", before)):
        own, others = (
            each.get("news", after=after, follows=follows).text for each in (table.other, table.gm)
        )
        assert control(own, roll).input.has_attr("checked")
        assert control(others, roll).b.string == "1"
        assert not control(others, roll).input.has_attr("checked")


def test_a_call_that_fills_in_keeps_each_readers_star(table):
    ask(table, table.wren, table.odo)
    answer(table.player, table.wren)
    first = table.last
    star(table.spectator, first)
    answer(table.other, table.odo)
    news = table.spectator.get("news", after=table.last.seq - 1, follows="call?").text
    assert control(news, first).input.has_attr("checked")


def test_stars_follow_a_rejudged_roll_and_go_with_a_void(table):
    roll = table.player.roll(table.wren, "Stealth")
    star(table.other, roll)
    table.gm.post("rejudge", roll.seq, meant="3")
    judging = table.last
    star(table.spectator, roll)
    assert shown(table.gm, roll).find_parent("li")["data-seq"] == str(judging.seq)
    assert shown(table.gm, roll).b.text == "2"
    table.gm.post("void", judging.seq, reason="A slip")
    assert shown(table.gm, roll) is None
    assert star(table.gm, roll).status_code == 409
    assert star(table.other, roll, "off").status_code < 300


def test_a_struck_post_and_bookkeeping_take_no_star(table):
    made = table.last
    written = table.player.do(post, text="Rude")
    star(table.other, written)
    table.player.post("strike", written.seq)
    assert shown(table.other, written) is None
    assert star(table.gm, written).status_code == 409
    assert star(table.gm, made).status_code == 409


def test_a_hidden_rolls_stars_stay_hidden_when_it_is_revealed(table):
    roll = table.player.type("3", seen_by="gm")
    star(table.gm, roll)
    assert shown(table.player, roll).small.text == "Mara"
    assert star(table.other, roll).status_code == 404
    table.gm.post("reveal", roll.seq)
    assert shown(table.other, roll).b is None
    assert count(table) == {}
    star(table.gm, roll)
    assert count(table) == {roll.seq: 1}


def test_the_api_stars_and_lists_stars(table):
    roll = table.player.type("3")
    headers = {"Authorization": f"Bearer {create_token(user=table.spectator.user, name='bot')}"}
    log = f"/api/campaigns/{table.key}/log"

    def send(**body):
        body["nonce"] = token_hex(12)
        return table.outsider.client.post(f"{log}/{roll.seq}/star", body, "application/json", headers=headers)

    assert send().json()["stars"] == [table.spectator.seat.key]
    [listed] = table.outsider.client.get(log, {"kind": "roll"}, headers=headers).json()["entries"]
    assert listed["stars"] == [table.spectator.seat.key]
    assert "stars" not in send(starred=False).json()
