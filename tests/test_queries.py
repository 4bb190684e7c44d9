"""A prepared query gives what the same queryset would, whoever it was first built for."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db.models import F
from django.utils import timezone

from campaigns.models import Entry, Seat
from characters.models import Character, Row
from common import queries
from common.queries import prepared
from tests.routes import Furnished
from tests.test_leaks import VARIES, everything, plant


def test_it_is_built_once_for_each_role_and_keeps_no_value(table):
    built = []

    @prepared
    def rolls(seat):
        built.append(seat.role)
        return Entry.objects.visible_to(seat).filter(kind="roll").order_by("seq")

    wrens = table.player.roll(table.wren, "Might", seen_by="gm")
    odos = table.other.roll(table.odo, "Might", seen_by="gm")
    members = (table.player, table.other, table.gm, table.spectator, table.player)
    assert [rolls(member.seat) for member in members] == [[wrens], [odos], [wrens, odos], [], [wrens]]
    assert built == ["player", "gm", "spectator"]


@pytest.mark.parametrize("count", [0, 1, 3, 4, 5, queries.MOST_SLOTS + 1])
def test_a_collection_may_be_of_any_size(table, count):
    def build(campaign_id, seqs):
        log = Entry.objects.filter(campaign_id=campaign_id).order_by("seq").values_list("seq", flat=True)
        return log.exclude(seq__in=seqs)

    others, campaign = prepared(build), table.campaign.pk
    for seqs in (list(range(1, count + 1)), set(range(2, count + 2)), range(count)):
        assert others(campaign, seqs) == list(build(campaign, seqs))


def test_an_empty_collection_costs_no_query(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert prepared(lambda keys: Seat.objects.filter(key__in=keys))([]) == []


def test_models_come_whole_with_their_relations_and_annotations(table, django_assert_num_queries):
    table.wren.rows.filter(name="Stealth").update(effect_data={"steps": 1})

    @prepared
    def named(seat, name):
        rows = Row.objects.filter(character__campaign__key=seat.campaign.key, character__seat=seat.pk)
        rows = rows.filter(name=name).select_related("character").defer("character__notes")
        return rows.annotate(next_place=F("position") + 1)

    seat = table.player.seat
    assert seat.campaign
    with django_assert_num_queries(1):
        [row] = named(seat, "Stealth")
        assert (row.effect_data, row.next_place) == ({"steps": 1}, row.position + 1)
        assert row.character == table.wren and row.character.hidden is False
    assert row.character.get_deferred_fields() == {"notes"}


def test_times_are_compared_as_django_stores_them(db):
    now = timezone.now()
    Session.objects.create(pk="key", expire_date=now)
    live = prepared(lambda at: Session.objects.filter(expire_date__gt=at).values_list("pk", "expire_date"))
    assert live(now - timedelta(microseconds=1)) == [("key", now)]
    assert live(now) == []


@pytest.mark.parametrize(
    "build",
    [
        lambda name: Character.objects.filter(name=f"The {name}"),
        lambda name: Character.objects.filter(name=name).values("name"),
        lambda name: Character.objects.filter(name=name).prefetch_related("rows"),
    ],
)
def test_what_cannot_be_prepared_is_refused(db, build):
    with pytest.raises(TypeError):
        prepared(build)("Ida")


@pytest.mark.parametrize("who", ["gm", "player"])
def test_every_page_reads_the_same_with_each_query_built_from_its_own_values(
    table, load_dice, monkeypatch, who
):
    """It would not, if a query's function tested one of its slots."""
    world, member = Furnished(table), getattr(table, who)
    plant(world, load_dice)
    everything(world, member)  # The first reading marks and counts things.
    usual = everything(world, member)
    monkeypatch.setattr(queries, "_stand_in", lambda place, arg: arg)
    monkeypatch.setattr(queries, "_shape", lambda arg: object())
    for url, page in everything(world, member).items():
        if ".zip" not in url and ".xlsx" not in url:  # They hold the time.
            assert VARIES.sub("", page) == VARIES.sub("", usual[url]), url
