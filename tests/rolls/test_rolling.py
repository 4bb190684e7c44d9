import pytest

from rolls.terms import Terms
from story.feed.markup import FEED_LENGTH


def tap(table, name="Stealth", member=None, character=None, **sent):
    character = character or table.wren
    row = character.rows.get(name=name).key if name else ""
    return (member or table.player).post(
        "roll", **{"row": f"{character.key}:{row}", "audience": "table", **sent}
    )


def test_a_tap_rolls_the_stored_sheet_and_explains_the_result(table, load_dice):
    load_dice(4, 9)
    card = tap(table, difficulty=3, task="slip past", value="d12+d12").text
    facts = table.last.raw_facts
    assert (facts["roll"], facts["faces"], facts["outcome"]) == ("d8+d10 vs 3", [4, 9], "critical")
    assert table.last.words == {"task": "slip past"}
    for shown in ("Critical success", "Takes no action", 'd8 nothing">4', 'd10 critical">9'):
        assert shown in card


def test_an_ability_not_on_the_sheet_rolls_2d8(table):
    tap(table, "")
    assert table.last.raw_facts["roll"] == "d8+d8 vs 2"


@pytest.mark.parametrize(
    ("sent", "roll", "headline"),
    [
        ({}, "3+h B", "Total 6"),
        ({"mode": "target", "against": "6"}, "3+h B >= 6 B", "Success with 6"),
        ({"mode": "target", "against": "1", "scale": "C"}, "3+h B >= 1 C", "Failure with 6 B"),
        ({"mode": "against", "against": "0+h C"}, "3+h B vs 0+h C", "Wins, 6 to 3"),
    ],
)
def test_an_attribute_flips_at_the_chosen_terms(table, load_dice, sent, roll, headline):
    load_dice(coins=[0b1101])
    assert headline in tap(table, "Might", **sent).text
    assert table.last.raw_facts["roll"] == roll


def test_rows_show_the_odds_of_the_current_choice(table):
    page = table.player.get("table", difficulty=3, mode="target", against="5").text
    assert '"chance">43%' in page
    assert '"chance">69%' in page
    assert "no pip" in table.player.get("table", mode="target", against="5+h").text


def test_a_retry_returns_the_first_roll(table):
    first, again = (tap(table, nonce="n" * 16) for _ in range(2))
    assert first.text == again.text
    assert tap(table, nonce="n" * 16, difficulty=4).status_code == 409
    assert table.campaign.entries.filter(kind="roll").count() == 1


def test_nonces_are_per_seat(table):
    for member in (table.player, table.gm):
        tap(table, member=member, nonce="n" * 16)
    assert table.campaign.entries.filter(kind="roll").count() == 2


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ({"difficulty": "5"}, 422),
        ({"audience": ""}, 422),
        ({"task": "x" * 201}, 422),
        ({"nonce": "short"}, 422),
        ({"faces": "8 8"}, 403),
        ({"on": "C"}, 403),
        ({"row": "nonsense\0"}, 404),
    ],
)
def test_a_refused_roll_throws_no_dice(table, load_dice, sent, status):
    load_dice()  # Throwing would fail.
    assert tap(table, **sent).status_code == status


def test_only_the_owner_and_gms_roll_a_sheet(table):
    members = (table.other, table.spectator, table.outsider, table.gm)
    assert [tap(table, member=member).status_code for member in members] == [403, 403, 404, 200]


def test_a_blind_roller_learns_nothing_even_by_retrying(table):
    for _ in range(2):
        card = tap(table, audience="blind", nonce="b" * 16).text
        assert "Rolled blind" in card
        assert "die" not in card
    assert table.player.get("entry", table.last.seq).status_code == 404


def test_a_hidden_npcs_roll_is_always_for_gms(table):
    tap(table, "Blades", table.gm, table.npc())
    assert table.last.audience == "gm"


def test_an_adjusted_roll_shows_both_ratings_and_leaves_the_sheet(table):
    card = tap(table, "Sailing", small=1, large=1).text
    assert "Rolled as d12+d12; the sheet has d10+d12" in card
    assert table.player.roll(table.wren, "Might", Terms(pips=2)).raw_facts["roll"] == "4 B"
    assert table.wren.rows.get(name="Sailing").value == "d10+d12"


def test_real_dice_are_judged_and_marked(table):
    table.allow(real_dice=True)
    assert "Entered by hand" in tap(table, faces="8 1").text
    assert table.last.outcome == "failure"
    assert tap(table, faces="9 1").json() == {"detail": "A d8 cannot show 9.", "field": "faces"}


def test_the_roll_box_shows_its_reading_then_rolls(table, load_dice):
    reading = table.player.post("read_box", text="1c VS 8+h b").text
    assert "1 C against 8+h B, flipped as 10 B and 8+h B" in reading
    assert "82% to win" in reading
    assert "sum 2d6" in table.player.post("read_box", text="2d6").text
    load_dice(17)
    assert "Total 20" in table.player.post("say", text="sum 1d20+3", audience="table").text


def test_only_a_gm_chooses_the_scale(table):
    replies = [
        each.post("say", text="/r 6 C vs 70 B on C", audience="table") for each in (table.player, table.gm)
    ]
    assert [reply.status_code for reply in replies] == [403, 200]


def test_rolls_are_limited_per_seat(table, settings, monkeypatch):
    settings.ROLLS_PER_MINUTE = 2
    monkeypatch.setattr("rolls.services.rolling.time.time", lambda: 1_800_000_000)
    assert [tap(table).status_code for _ in range(3)] == [200, 200, 429]
    assert tap(table, member=table.gm).status_code == 200


def test_the_feed_pages_back_with_each_entry_once(table):
    for _ in range(30):
        table.player.type("3")
    first = table.player.get("table").text
    before = table.last.seq - FEED_LENGTH + 1
    assert f'class="earlier" data-from="{before}"' in first
    both = first.partition('id="feed"')[2] + table.player.get("earlier", before).text
    assert all(both.count(f'data-seq="{seq}"') == 1 for seq in range(table.last.seq - 29, table.last.seq + 1))


def test_words_after_notation_become_the_task(table):
    assert "for “perception”" in table.player.post("read_box", text="1d20+4 perception").text
    rolled = table.player.type("1d20+4 perception")
    assert (rolled.facts.roll, rolled.words) == ("sum 1d20+4", {"task": "perception"})
    assert table.player.type("2d8 vs 2 # sneak", task="The gate").words == {"task": "The gate: sneak"}


def test_the_scale_menu_shows_the_letter_that_was_typed(table):
    page = table.player.get("table", mode="against", against="6 C", scale="B").text
    assert "<option selected>C</option>" in page
    assert "<option selected>B</option>" not in page
