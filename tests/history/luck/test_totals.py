"""The running totals equal a plain recount of what each reader may see."""

import random
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from campaigns.models import Entry
from campaigns.services.sessions import end_session, start_session
from common.errors import Refused
from history.luck import counts, tally
from history.luck.chance import Trial
from history.luck.models import LuckCursor, LuckTotal
from history.luck.report import report
from rolls.services.calls import Side, answer_all, start_contest
from rolls.services.mistakes import rejudge_roll, reveal_roll, void_roll
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from rules.notation import parse_roll
from rules.odds import chance


def contest(table, first, second, seen_by="table"):
    sides = (Side(first.key, "Might"), Side(second.key, "Might"))
    call = table.gm.do(start_contest, sides=sides, attempt=Attempt(seen_by=seen_by))
    table.gm.do(answer_all, call=call.key)


def found(member, by_hand=False, **scope):
    tally.catch_up(member.seat.campaign_id)
    return tally.totals(member.seat, **scope)[by_hand]


def recount(entries, by_hand, character, session):
    """Faces, and each judged roll's place, outcome and chance, from the entries as they stand now."""
    faces = Counter()
    judged = []
    for entry in entries:
        facts = entry.raw_facts
        thrown = facts.get("first", entry.seq)
        if entry.voided or entry.rejudged or ("by_hand" in facts) != by_hand:
            continue
        if session and not session.first <= thrown <= (session.last or thrown):
            continue
        roll = parse_roll(facts["roll"])
        if not character or entry.character == character:
            shown = facts["faces"] + facts.get("opponent", {}).get("faces", [])
            if "flipped" not in facts:
                faces.update(zip(map(str, getattr(roll, "ability", roll).dice), shown, strict=True))
            elif entry.kind != "contest":
                faces.update(("coins", face + 1) for face in shown)
            if entry.outcome:
                judged.append((thrown, entry.outcome, chance(roll.odds())))
        elif entry.kind == "contest" and facts["sides"][1]["character"] == character:
            judged.append(
                (thrown, {"win": "lose", "lose": "win"}.get(entry.outcome, "tie"), roll.odds()["lose"])
            )
    return faces, judged


def play(table, npc, rng):
    seen_by = rng.choice(["table", "table", "gm", "blind"])
    pick = rng.random()
    rolls = table.campaign.entries.filter(kind__in=("roll", "rejudge", "contest"))
    old = rng.choice(rolls.order_by("seq").values_list("seq", flat=True) or [1])
    member, character = rng.choice([(table.player, table.wren), (table.other, table.odo), (table.gm, npc)])
    if pick < 0.25:
        rating = rng.choice(character.rows.filter(kind__in=("ability", "attribute"))).name
        terms = Terms(rng.randint(1, 4), rng.choice(["none", "target", "against"]), "4")
        member.roll(character, rating, terms, seen_by=seen_by, task=str(pick))
    elif pick < 0.35:
        member.type(rng.choice(["d6+d12 vs 3", "sum 2d20+1d4", "3 vs 2+h", "0"]), seen_by=seen_by)
    elif pick < 0.42:
        member.type("2d8 vs 1", seen_by=seen_by, faces=f"{rng.randint(1, 8)} 3")
    elif pick < 0.5:
        contest(table, *rng.sample([table.wren, table.odo, npc], 2), seen_by)
    elif pick < 0.58:
        table.gm.do(void_roll, seq=old, reason="Out of turn")
    elif pick < 0.75:
        table.gm.do(rejudge_roll, seq=old, meant=str(rng.randint(1, 4)))
    elif pick < 0.88:
        table.gm.do(reveal_roll, seq=old)
    elif pick < 0.93:
        table.gm.do(end_session if table.campaign.session else start_session)
    else:
        tally.catch_up(table.campaign.pk, seconds=0)


@pytest.mark.parametrize("seed", range(3))
def test_totals_equal_a_recount_after_any_amendments(table, monkeypatch, seed):
    rng = random.Random(seed)
    npc = table.npc()
    monkeypatch.setattr("rolls.dice.secrets.randbelow", rng.randrange)
    monkeypatch.setattr(tally, "BATCH", [7, 31, 1000][seed])
    monkeypatch.setattr(counts, "MAX_PERIODS", 8)
    table.allow(real_dice=True)
    for _ in range(220):
        with suppress(Refused):
            play(table, npc, rng)
    assert {"void", "rejudge", "reveal", "contest"} <= {entry.kind for entry in table.campaign.entries.all()}

    tally.catch_up(table.campaign.pk)
    sessions = [None, *table.campaign.game_sessions.all()]
    for seat in (member.seat for member in (table.gm, table.player, table.other, table.spectator)):
        entries = list(Entry.objects.visible_to(seat).filter(kind__in=("roll", "rejudge", "contest")))
        for character in ("", table.wren.key, table.odo.key, npc.key):
            for session in sessions:
                totals = tally.totals(seat, character=character, session=session)
                for by_hand, total in totals.items():
                    assert_same(total, *recount(entries, by_hand, character, session))


def assert_same(total, faces, judged):
    assert (
        +Counter({(die, n + 1): seen for die, row in total["faces"].items() for n, seen in enumerate(row)})
        == faces
    )
    periods = defaultdict(list)
    for thrown, outcome, odds in judged:
        periods[thrown >> total.shift].append((outcome in ("critical", "success", "win"), odds))
    assert total.periods.keys() == periods.keys()
    for key, rolls in periods.items():
        trial = Trial.of(total.periods[key])
        assert (trial.tries, trial.hits) == (len(rolls), sum(hit for hit, _ in rolls))
        assert trial.expected == pytest.approx(float(sum(odds for _, odds in rolls)), abs=1e-4)
        assert trial.variance == pytest.approx(float(sum(odds * (1 - odds) for _, odds in rolls)), abs=1e-4)
    told = report(total)
    outcomes = Counter()
    for family in told.families.values():
        outcomes.update({name: trial.hits for name, trial in family.items()})
    assert +outcomes == Counter(outcome for _, outcome, _ in judged)
    assert sum(rating.success.hits for rating in told.ratings) == told.success.hits


def test_a_contest_counts_its_coins_once_and_gives_each_side_its_outcome(table, load_dice):
    load_dice(coins=[0b1111, 0b001])
    contest(table, table.wren, table.odo)
    everyone = found(table.gm)
    odo = found(table.gm, character=table.odo.key)
    assert (everyone.rolls, everyone["faces"]) == (2, {"coins": [2, 5]})
    assert [report(everyone).success.tries, report(everyone).success.hits] == [1, 1]
    assert {key: row[:2] for key, row in everyone["characters"].items()} == {
        table.wren.key: [1, 1],
        table.odo.key: [1, 0],
    }
    assert report(odo).families["opposed"]["lose"].hits == 1
    assert odo["faces"] == {"coins": [2, 1]}


def test_a_d100_goes_by_tens_and_unusual_dice_are_left_out(table, load_dice):
    load_dice(10, 11, 100, 7)
    table.player.type("sum 3d100+1d7")
    assert found(table.player)["faces"] == {"100": [1, 1, 0, 0, 0, 0, 0, 0, 0, 1]}


def test_a_reader_who_was_overtaken_stores_nothing(table):
    table.player.type("2d8 vs 2")
    campaign = table.campaign
    table.player.type("2d8 vs 2")
    tally.catch_up(campaign.pk)
    tally._step(campaign.pk, 0, campaign.seq)
    assert found(table.player).rolls == 2


def test_a_slow_step_stops_early_and_loses_nothing(table, monkeypatch):
    monkeypatch.setattr(tally, "STEP_SECONDS", -1)
    for _ in range(3):
        table.player.type("2d8 vs 2")
    assert not tally.catch_up(table.campaign.pk, seconds=0)
    assert found(table.player).rolls == 3


def test_readers_racing_with_rolls_count_each_roll_once(real_db, table, monkeypatch):
    monkeypatch.setattr(tally, "BATCH", 3)
    campaign = table.campaign.pk

    def work(member):
        for _ in range(10):
            member.type("2d8 vs 2")
            tally.catch_up(campaign)
        connection.close()

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, [table.gm, table.player, table.other] * 2))
    assert found(table.spectator).rolls == 60


def test_totals_go_with_their_campaign(table):
    table.player.type("2d8 vs 2")
    campaign = table.campaign
    assert found(table.gm).rolls == 1
    table.gm.post("delete_campaign", name=campaign.name)
    assert tally.catch_up(campaign.pk)
    assert not LuckTotal.objects.exists()
    assert not LuckCursor.objects.exists()
