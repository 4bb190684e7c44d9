import pytest

from campaigns.log.tasks import tasks_of
from campaigns.models import Entry
from rolls.services import calls
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.clocks import services
from tests.api.conftest import Caller
from tests.archives.zips import exported, imported

SUCCESS = (5, 4)
CRITICAL = (8, 4)
FAILURE = (4, 4)


def start(table, **options):
    return table.gm.do(services.add_clock, **{"name": "Clear the reef", "segments": "4", **options})


def filled(clock):
    clock.refresh_from_db()
    return clock.filled


def edit(table, clock, field, value):
    return table.gm.post("edit_clock", clock, field=field, value=value)


def shown(member):
    return member.get("news", after=0, follows="clocks").text.partition("</template>\n\n")[0]


def heard(member):
    entries = list(Entry.objects.visible_to(member.seat).filter(kind__startswith="clock.").order_by("seq"))
    tasks = tasks_of(entries)
    return [(entry.facts.sentence({}), tasks[entry.seq]) for entry in entries]


def ask(table, clock, seen_by="table", kind="ability", rating="Stealth", terms=None):
    asked = {
        "kind": kind,
        "rating": rating,
        "terms": terms or Terms(),
        "attempt": Attempt(seen_by=seen_by, clock=clock.key),
    }
    return table.gm.do(calls.call_for, characters=[table.wren.key], **asked)


@pytest.fixture
def answer(table, load_dice):
    def answered(clock, faces, coins=(), **asked):
        call = ask(table, clock, **asked)
        load_dice(*faces, coins=coins)
        return table.player.do(calls.answer_call, call=call.key, character=table.wren.key).seq

    return answered


def test_ticks_add_up_stop_at_the_ends_and_act_once(table):
    table.gm.post("add_clock", name="Clear the reef", segments="3")
    clock = table.campaign.clocks.get()
    for by, expected in ((-1, 0), (1, 1), (1, 2), (5, 3), (1, 3), (-1, 2)):
        table.gm.post("tick_clock", clock, by=by)
        assert filled(clock) == expected
    for _ in range(2):
        table.gm.post("tick_clock", clock, by=-1, nonce="n" * 16)
    assert ">1</span> of 3" in shown(table.player)
    assert heard(table.player)[2:4] == [
        ("moved a clock to 2 of 3", "Clear the reef"),
        ("filled a clock, 3 of 3", "Clear the reef"),
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [("name", " "), ("name", "x" * 81), ("segments", "1"), ("segments", "25"), ("scene", "f")],
)
def test_bad_input_is_named_and_changes_nothing(table, field, value):
    reply = table.gm.post("add_clock", **{"name": "Tide", "segments": "4", field: value})
    assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert not table.campaign.clocks.exists()


def test_the_limit_holds_for_undo_too(table):
    first = start(table)
    table.gm.post("remove_clock", first)
    for _ in range(services.MAX_CLOCKS):
        start(table)
    assert table.gm.post("add_clock", name="More", segments="4").status_code == 422
    assert table.gm.post("restore_clock", first).status_code == 422


def test_the_table_cannot_tell_hiding_from_removing_and_hears_no_hidden_name(table):
    clock = start(table, name="The cutter", hidden=True)
    edit(table, clock, "name", "Sails")
    table.gm.post("tick_clock", clock, by=2)
    assert heard(table.player) == []
    assert "GMs only" in shown(table.gm)
    edit(table, clock, "hidden", "off")
    edit(table, clock, "hidden", "on")
    edit(table, clock, "hidden", "off")
    assert "restore" in table.gm.post("remove_clock", clock)["HX-Trigger"]
    assert "Sails" not in shown(table.player)
    assert heard(table.player) == [("showed a clock at 2 of 4", "Sails"), ("put a clock away", "Sails")] * 2
    table.gm.post("restore_clock", clock)
    assert "Sails" in shown(table.player)


def test_a_scenes_clock_is_seen_only_while_it_is_live(table):
    scene = table.campaign.scenes.create(title="The reef")
    clock = start(table, scene=scene.key)
    table.gm.post("tick_clock", clock, by=1)
    assert heard(table.player) == []
    assert "Clear the reef" in table.gm.get("prep_pane", open=f"scenes/{scene.key}/").text
    table.allow(scene=scene.key)
    table.gm.post("tick_clock", clock, by=1)
    assert heard(table.player) == [("moved a clock to 2 of 4", "Clear the reef")]
    table.allow(scene="")
    assert "Clear the reef" not in shown(table.player)
    edit(table, clock, "lasting", "on")
    assert "Clear the reef" in shown(table.player)


def test_striking_its_name_reaches_the_clock_and_every_tick(table):
    clock = start(table)
    named = table.last
    table.gm.post("tick_clock", clock, by=1)
    table.gm.post("strike", named.seq)
    assert "reef" not in shown(table.player) + str(heard(table.player))


def test_a_success_fills_one_and_a_critical_two(table, answer):
    clock = start(table, segments="8")
    for faces, expected in ((SUCCESS, 1), (FAILURE, 1), ((1, 1), 1), (CRITICAL, 3)):
        answer(clock, faces)
        assert filled(clock) == expected


def test_meeting_a_d2_target_fills_one(table, answer):
    clock = start(table)
    might = {"kind": "attribute", "rating": "Might"}
    for target, expected in (("7", 0), ("3", 1)):
        answer(clock, (), [0], terms=Terms.sent({"mode": "target", "against": target}), **might)
        assert filled(clock) == expected


def test_corrections_are_right_at_both_ends(table, answer):
    clock = start(table)
    table.gm.post("tick_clock", clock, by=3)
    critical = answer(clock, CRITICAL)
    late = answer(clock, SUCCESS)
    table.gm.post("void", critical, reason="Slip")
    assert filled(clock) == 4
    table.gm.post("void", late, reason="Slip")
    assert filled(clock) == 3
    last = answer(clock, SUCCESS)
    table.gm.post("tick_clock", clock, by=-4)
    table.gm.post("void", last, reason="Slip")
    assert filled(clock) == 0


def test_rejudging_moves_it_either_way(table, answer):
    clock = start(table)
    table.gm.post("rejudge", answer(clock, (8, 2)), meant="1")
    assert filled(clock) == 2
    table.gm.post("rejudge", table.campaign.entries.get(kind="rejudge").seq, meant="3")
    assert filled(clock) == 0


def test_resizing_neither_revives_what_overflowed_nor_overfills(table, answer):
    clock = start(table, segments="2")
    first = answer(clock, CRITICAL)
    answer(clock, CRITICAL)
    edit(table, clock, "segments", "8")
    answer(clock, CRITICAL)
    table.gm.post("void", first, reason="Slip")
    assert filled(clock) == 4
    edit(table, clock, "segments", "3")
    assert filled(clock) == 3


@pytest.mark.parametrize("seen_by", ["gm", "blind"])
def test_a_hidden_roll_moves_an_open_clock_only_once_it_is_revealed(table, answer, seen_by):
    clock = start(table)
    roll = answer(clock, CRITICAL, seen_by=seen_by)
    assert (filled(clock), len(heard(table.other))) == (0, 1)
    table.gm.post("reveal", roll)
    assert filled(clock) == 2


def test_a_clock_that_is_shown_keeps_its_count_and_no_longer_follows_hidden_rolls(table, answer):
    clock = start(table, hidden=True)
    voided = answer(clock, SUCCESS, seen_by="blind")
    revealed = answer(clock, SUCCESS, seen_by="blind")
    edit(table, clock, "hidden", "off")
    table.gm.post("void", voided, reason="Slip")
    table.gm.post("reveal", revealed)
    assert heard(table.other) == [("showed a clock at 2 of 4", "Clear the reef")]


def test_a_players_reply_does_not_tell_that_a_hidden_clock_moved(table, load_dice):
    clock = start(table, hidden=True)
    call = ask(table, clock)
    load_dice(*SUCCESS)
    url = table.player.url("answer_call", call, table.wren)
    headers = {"X-Follows": "clocks?", "HX-Request": "true"}
    reply = table.player.client.post(url, {"nonce": "n" * 16}, headers=headers)
    assert filled(clock) == 1
    assert 'id="clocks"' not in reply.text


def test_a_script_reads_which_answer_moved_a_clock(table, answer):
    roll = answer(start(table), SUCCESS)
    moved = Caller(table.player).log()[0]
    assert (moved["kind"], moved["facts"]["answer"]) == ("clock.move", roll)


def test_a_call_for_a_clock_that_has_gone_feeds_none(table, answer):
    clock = start(table)
    table.gm.post("remove_clock", clock)
    answer(clock, SUCCESS)
    assert filled(clock) == 0


def test_an_archive_carries_clocks_and_what_corrects_them(table, answer):
    clock = start(table)
    table.gm.post("tick_clock", clock, by=3)
    roll = answer(clock, CRITICAL)
    table.gm.post("remove_clock", start(table, name="Gone"))
    gm = imported(table.gm, exported(table.gm))
    moved = gm.seat.campaign.clocks.get()
    assert (moved.name, moved.filled) == ("Clear the reef", 4)
    gm.post("void", roll, reason="Slip")
    assert (filled(moved), filled(clock)) == (3, 4)
