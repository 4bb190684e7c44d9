from types import SimpleNamespace

import httpx
import pytest

from campaigns.log.followers import due_in
from campaigns.models import Campaign, Seat
from campaigns.seen import mark_seen
from campaigns.services import seats
from notify.push import delivery
from notify.push.models import Device, PushFollower
from rolls.services.calls import answer_all, call_for
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.services.scenes import prepare_scene, start_scene
from scenes.services.turns import give_turn
from story.services import edit_post, post
from story.striking import strike_words


def whisper(table, text="You know that coat."):
    return table.gm.do(post, text=text, audience=table.player.seat.key)


def call(table):
    asked = {"kind": "ability", "rating": "Stealth", "terms": Terms(), "attempt": Attempt()}
    return table.gm.do(call_for, characters=[table.wren.key], **asked)


def read_all(member):
    mark_seen(member.seat, [(0, member.seat.campaign.seq)])


def test_a_whisper_is_told_once_and_leads_to_itself(table, sky, phone):
    seq = whisper(table).seq
    sky.settle(table)
    table.other.type("3")
    sky.settle(table)
    home = table.player.url("table")
    body = "Mara whispered to you: You know that coat."
    url = f"{home}?at={seq}#story"
    assert phone.shown == [{"title": "The Salt Marches", "body": body, "url": url, "tag": home}]


def test_each_turn_is_told_to_whoever_is_up(table, sky, phone):
    other = sky.browser(table.other)
    scene = table.gm.do(prepare_scene, title="The reef", joining=[table.wren, table.odo]).key
    table.gm.do(start_scene, scene=scene)
    for character in (table.wren, table.odo, table.wren):
        table.gm.do(give_turn, scene=scene, character=character.key)
        sky.settle(table)
    assert [each["body"] for each in phone.shown] == ["It is your turn, as Wren"] * 2
    assert [each["body"] for each in other.shown] == ["It is your turn, as Odo"]


def test_a_resumed_scene_tells_whoever_has_its_turn(table, sky, phone):
    reef, quay = (
        table.gm.do(prepare_scene, title=title, joining=[table.wren]).key for title in ("Reef", "Quay")
    )
    table.gm.do(start_scene, scene=reef)
    table.gm.do(give_turn, scene=reef, character=table.wren.key)
    table.gm.do(start_scene, scene=quay)
    read_all(table.player)
    sky.settle(table)
    assert phone.shown == []
    table.gm.do(start_scene, scene=reef)
    sky.settle(table)
    assert [each["body"] for each in phone.shown] == ["It is your turn, as Wren"]


def test_a_burst_becomes_one(table, sky, phone):
    whisper(table, "One")
    sky.step(table)
    delivery.deliver(table.campaign.pk, sky.services)
    assert phone.shown == []
    for text in ("Two", "🎲" * 5000):
        whisper(table, text)
    call(table)
    table.other.do(post, text="@Pia, run")
    sky.settle(table)
    [notice] = phone.shown
    called, whispered, mentioned = notice["body"].split("\n")
    assert (called, mentioned) == ("The GM asks for Stealth from Wren", "Otto mentioned you: @Pia, run")
    assert whispered.startswith("Mara whispered to you (and 2 more): 🎲")
    assert whispered.endswith("…")


def test_the_first_goes_within_seconds_and_what_follows_it_becomes_one(table, sky, phone, monkeypatch):
    clock = SimpleNamespace(time=lambda: second)
    sent_at = []
    monkeypatch.setattr("campaigns.log.followers.time", clock)
    for second in range(60):
        if second < 12:
            whisper(table, f"Line {second}")
        delivery.deliver(table.campaign.pk, sky.services)
        sent_at += [second] * (len(phone.shown) - len(sent_at))
    assert sent_at == [3, 18]
    assert phone.shown[1]["body"].endswith("(and 11 more): Line 11")


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda table, seq: table.gm.do(strike_words, seq=seq),
        lambda table, seq: read_all(table.player),
        lambda table, seq: table.gm.do(seats.remove, seat=table.player.seat.key),
        lambda table, seq: Campaign.objects.update(archived=True),
    ],
    ids=["struck", "read", "removed", "archived"],
)
def test_what_no_longer_waits_is_not_sent(table, sky, meanwhile):
    sky.browser(table.player, everything=True)
    seq = whisper(table).seq
    sky.step(table)
    meanwhile(table, seq)
    sky.settle(table)
    assert sky.requests == []


def test_a_call_that_was_answered_or_seen_is_not_sent(table, sky, phone):
    table.gm.do(answer_all, call=call(table).key)
    sky.settle(table)
    call(table)
    read_all(table.player)
    sky.settle(table)
    assert sky.requests == []


def test_an_edited_post_is_sent_as_it_now_reads(table, sky, phone):
    seq = whisper(table, "The butler did it.").seq
    sky.step(table)
    table.gm.do(edit_post, seq=seq, text="Never mind.")
    sky.settle(table)
    assert [each["body"] for each in phone.shown] == ["Mara whispered to you: Never mind."]


def test_a_mention_that_an_edit_adds_is_told_with_the_post(table, sky, phone):
    table.gm.do(edit_post, seq=table.gm.do(post, text="Well?").seq, text="Well, @Pia?")
    sky.settle(table)
    assert [each["body"] for each in phone.shown] == ["Mara mentioned you: Well, @Pia?"]


def test_a_strike_during_one_request_reaches_the_next(table, sky):
    first = sky.browser(table.other)
    second = sky.browser(table.player)
    seq = table.gm.do(post, text="@Otto and @Pia: something rude").seq
    sky.replies.append(lambda: table.gm.do(strike_words, seq=seq) and None)
    sky.settle(table)
    assert (len(first.shown), second.shown) == (1, [])


def test_plain_posts_are_told_once_until_they_are_read(table, sky):
    table.gm.do(post, text="From before the device")
    phone = sky.browser(table.player, everything=True)
    for text in ("First", "Second", "Third"):
        table.player.do(post, text="My own")
        table.other.do(post, text=text, character=table.odo.key)
        sky.settle(table)
        if text == "Second":
            read_all(table.player)
    assert [each["body"] for each in phone.shown] == ["Odo wrote: First", "Odo wrote: Third"]


def test_what_waited_before_a_device_was_turned_on_is_not_news(table, sky):
    whisper(table)
    sky.browser(table.player)
    sky.settle(table)
    assert sky.requests == []


def test_a_gm_who_has_lost_the_role_is_not_told_a_players_whisper(table, sky):
    Seat.objects.filter(user=table.other.user).update(role="gm")
    gm = sky.browser(table.gm)
    former = sky.browser(table.other, everything=True)
    table.player.do(post, text="I pocket the key.", audience="gm")
    sky.step(table)
    table.gm.do(seats.change_role, seat=table.other.seat.key, role="player")
    sky.settle(table)
    assert (len(gm.shown), former.shown) == (1, [])


@pytest.mark.parametrize("failure", [httpx.Response(503), httpx.Response(429), httpx.ReadTimeout("slow")])
def test_a_failure_is_tried_again_for_that_device_alone(table, sky, phone, failure):
    other = sky.browser(table.other)
    sky.replies.append(failure)
    table.gm.do(post, text="@Pia and @Otto")
    sky.settle(table)
    sky.settle(table)
    assert (phone.shown, len(sky.requests)) == ([], 2)
    assert "did not get there" in table.player.client.get("/notifications/").text
    Device.objects.update(due=0)
    sky.settle(table)
    assert (len(phone.shown), len(other.shown), phone.stored.get().problem) == (1, 1, "")


def test_it_waits_as_long_as_it_is_asked_and_gives_up_in_the_end(table, sky, phone):
    sky.replies += [httpx.Response(429, headers={"Retry-After": "3600"})] * 20
    whisper(table)
    sky.settle(table)
    assert phone.stored.get().due > due_in(3500)
    for _ in range(20):
        Device.objects.update(due=0)
        sky.step(table)
    assert len(sky.requests) == delivery.MAX_TRIES
    assert PushFollower.objects.get().cursor == table.last.seq


def test_after_a_crash_only_the_unfinished_request_is_made_again(table, sky, phone):
    other = sky.browser(table.other)
    sky.replies += [None, RuntimeError("died")]
    table.gm.do(post, text="@Pia and @Otto")
    with pytest.raises(RuntimeError):
        sky.settle(table)
    assert PushFollower.objects.get().due > due_in(60)
    sky.settle(table)
    assert (len(phone.shown), len(other.shown)) == (1, 1)
