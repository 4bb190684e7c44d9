import json

import pytest

from campaigns.seen import mark_seen
from campaigns.services.seats import leave
from notify.discord.services import give_id, mirror_posts
from rolls.services.calls import call_for
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.services.cast import add_to_cast
from scenes.services.scenes import prepare_scene, start_scene
from scenes.services.turns import give_turn
from story.services import edit_post, post
from story.striking import strike_words

PIA = "123456789012345678"
MARA = "876543210987654321"


@pytest.fixture(autouse=True)
def ids(table, connected, settings):
    settings.PUBLIC_ORIGIN = "https://table.test"
    table.player.do(give_id, number=PIA)
    table.gm.do(give_id, number=MARA)


def allowed(channel):
    return json.loads(channel.requests[-1].content)["allowed_mentions"]


def call(table, seen_by="table"):
    asked = {"kind": "ability", "rating": "Stealth", "terms": Terms(), "attempt": Attempt("", seen_by)}
    table.gm.do(call_for, characters=[table.wren.key], **asked)


def test_an_id_is_checked_shown_to_its_owner_alone_and_taken_back(table, connected):
    assert table.player.post("give_discord_id", number="pia#1").json()["field"] == "number"
    assert PIA in table.player.client.get("/notifications/").text
    assert PIA not in table.gm.client.get("/notifications/").text + table.gm.get("discord").text
    download = json.loads(b"".join(table.player.client.get("/account/data.json")))
    assert download["discord_ids"] == [{"campaign": table.key, "id": PIA}]
    table.player.post("give_discord_id", number=" ")
    table.gm.do(post, text="@Pia")
    assert connected.deliver(table) == []


def test_a_burst_of_calls_pings_that_id_once_and_no_other(table, connected):
    call(table)
    call(table)
    _, ping, _ = connected.deliver(table)
    assert ping == f"<@{PIA}> The GM asks for a roll. <https://table.test/c/{table.key}/#story>"
    assert allowed(connected) == {"parse": [], "users": [PIA]}


def test_a_turn_pings_as_the_table_sees_it(table, connected):
    scene = table.gm.do(prepare_scene, title="The reef").key
    lurker = table.npc()
    own = table.gm.make("Pilot: Might 1")
    table.gm.do(start_scene, scene=scene)
    table.gm.do(add_to_cast, scene=scene, joining=[table.wren, own, lurker])
    for character, pinged in ((table.wren, PIA), (own, MARA)):
        table.gm.do(give_turn, scene=scene, character=character.key)
        table.gm.do(give_turn, scene=scene, character=lurker.key)
        [line] = connected.deliver(table)
        assert line.startswith(f"<@{pinged}> It is your turn.")


def test_mentions_ping_once_until_the_story_is_read(table, connected):
    def pings():
        table.gm.do(post, text="@Pia, look")
        return [line.partition(".")[0] for line in connected.deliver(table)]

    assert (pings(), pings()) == ([f"<@{PIA}> You were mentioned"], [])
    mark_seen(table.player.seat, [(0, table.last.seq)])
    assert pings()


def test_whispers_and_hidden_calls_neither_make_a_ping_nor_prevent_one(table, connected):
    table.gm.do(post, text="@Pia, a word", audience=table.player.seat.key)
    call(table, "gm")
    call(table, "blind")
    assert connected.deliver(table) == []
    table.gm.do(post, text="@Pia, look")
    assert len(connected.deliver(table)) == 1


def test_someone_who_has_left_is_not_pinged(table, connected):
    table.gm.do(post, text="@Pia")
    table.player.do(leave)
    assert connected.deliver(table) == []


def test_posts_are_copied_only_once_the_table_has_been_told(table, connected):
    table.player.do(post, text="Too early")
    for _ in range(2):
        assert table.gm.post("mirror_posts", field="mirrored", value="on").status_code == 204
    assert table.campaign.entries.filter(kind="campaign.mirror").count() == 1
    connected.connect(table)
    table.player.do(post, text="She **runs**.\n\nFast.", character=table.wren.key)
    table.player.do(post, text="Back soon")
    table.player.do(post, text="I pocket the key.", audience="gm")
    assert connected.deliver(table) == ["> **Wren**: She runs. Fast."]
    assert connected.deliver(table) == ["> **Pia** (out of character): Back soon"]
    assert connected.deliver(table) == []
    table.gm.post("mirror_posts", field="mirrored", value="off")
    table.player.do(post, text="Too late")
    assert connected.deliver(table) == []


def test_a_copy_is_of_the_post_as_it_then_reads(table, connected):
    table.gm.do(mirror_posts, mirrored=True)
    table.gm.do(strike_words, seq=table.player.do(post, text="Rude").seq)
    seq = table.player.do(post, text="Frist").seq
    table.player.do(edit_post, seq=seq, text="First")
    assert connected.deliver(table) == ["> **Pia** (out of character): First"]


def test_a_long_post_is_cut_with_a_link_and_no_text_can_ping(table, connected):
    table.gm.do(mirror_posts, mirrored=True)
    seq = table.other.do(post, text=f"@everyone `<@{PIA}>` " + "🎲" * 10_000).seq
    [line] = connected.deliver(table)
    assert line.endswith(f"… <https://table.test{table.gm.url('entry', seq)}>")
    assert len(line) < 1200
    assert "@everyone" not in line
    assert f"<@{PIA}>" not in line
    assert allowed(connected) == {"parse": []}
