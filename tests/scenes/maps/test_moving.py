"""Who stands where, who may know it, and how pages hear of it."""

import json

from scenes.maps.models import Map
from tests.rooms.exploring import drawn
from tests.scenes.maps.mapping import IN_THE_ROOM, ROOM, Mapped, places_in, planted, trace_in
from tests.scenes.playing import Play
from twofold.api.tokens import create_token


def test_players_move_their_own_and_gms_anyone_with_no_entry(table):
    play = Mapped(table, "Wrecker: Might 2")
    before = table.campaign.seq
    play("move_on_map", "Wren", by_seat=table.player, x=0.8, y=0.25)
    play("move_on_map", "Wrecker", by_seat=table.player, x=0.1, y=0.1, status=403)
    play("move_on_map", "Odo", by_seat=table.player, x=0.1, y=0.1, status=403)
    play("move_on_map", "Wren", x=1.5, y=0.1, status=422)
    play("move_on_map", "Wren", x=0.5, status=422)
    play("move_on_map", "Wrecker", x=0.9, y=0.9)
    play("point", by_seat=table.other, x=0.5, y=0.5)
    assert play.seen_by(table.spectator) == {"Wren": (0.8, 0.25), "Wrecker": (0.9, 0.9)}
    play("move_on_map", "Wrecker")
    assert play.seen_by(table.spectator) == {"Wren": (0.8, 0.25)}
    assert table.campaign.seq == before


def test_a_page_that_polls_gets_a_move_once_in_one_small_part(table):
    play = Mapped(table)
    since = table.other.seat
    play("move_on_map", "Wren", by_seat=table.player, x=0.8, y=0.25)
    news = play.news(table.other, since)
    assert places_in(news) == {table.wren.key: [0.8, 0.25]}
    assert f"event: tally\ndata: {table.other.seat.tally}\n" in news
    assert len(news) < 500
    assert "parts" not in play.news(table.other, table.other.seat)


def test_a_move_that_is_sent_again_does_not_undo_a_later_one(table):
    play = Mapped(table)
    play("move_on_map", "Wren", by_seat=table.player, x=0.8, y=0.25, nonce="n" * 16)
    play("move_on_map", "Wren", x=0.9, y=0.9)
    play("move_on_map", "Wren", by_seat=table.player, x=0.8, y=0.25, nonce="n" * 16)
    assert play.seen_by(table.player) == {"Wren": (0.9, 0.9)}


def test_the_hidden_and_the_covered_move_without_a_sign(table):
    play = Mapped(table, "Wrecker: Might 2", "?Lookout: Might 2")
    since = table.other.seat
    quiet = play.news(table.other, since)
    play("move_on_map", "Lookout", x=0.9, y=0.9)
    play("move_on_map", "Wrecker", **IN_THE_ROOM)
    play("move_on_map", "Wrecker", x=0.5, y=0.5)
    play("move_on_map", "Wren", **IN_THE_ROOM)
    assert play.news(table.other, since) == quiet
    assert play.seen_by(table.other) == {}
    assert play.seen_by(table.player) == {"Wren": (0.45, 0.4)}
    assert len(play.seen_by(table.gm)) == 3
    play.on_picture("uncover", **ROOM)
    assert len(places_in(play.news(table.other, since))) == 2


def test_one_who_walks_under_a_cover_leaves_other_pages(table):
    play = Mapped(table, "Wrecker: Might 2")
    play("move_on_map", "Wrecker", x=0.9, y=0.9)
    since = table.other.seat
    play("move_on_map", "Wrecker", **IN_THE_ROOM)
    assert places_in(play.news(table.other, since)) == {}


def test_a_point_reaches_others_and_soon_goes(table, monkeypatch):
    play = Mapped(table)
    since = table.other.seat
    play("point", by_seat=table.player, x=0.5, y=0.25)
    assert '[[0.5, 0.25, "Pia", ' in play.news(table.other, since)
    monkeypatch.setattr("scenes.maps.board.POINT_SECONDS", -1)
    assert "data-points='[]'" in table.other.get("table").text


def test_zones_show_at_once_and_putting_them_away_can_be_undone(table):
    play = Play(table)
    assert "map.js" not in table.player.get("table").text
    assert "zone" in play("set_map", zones=" , ", status=422).text
    assert "8 zones" in play("set_map", zones="a," * 9, status=422).text
    play("set_map", zones="Quay, <Market>,\r\n\r\nRoofs")
    assert "&lt;Market&gt;" in table.player.get("table").text
    undo = json.loads(play("remove_map")["HX-Trigger"])["twofold:undo"]["url"]
    assert "Quay" not in table.player.get("table").text
    table.gm.client.post(undo, {"nonce": "n" * 16})
    assert Map.objects.get().zones == [["Quay", "<Market>"], ["Roofs"]]


def test_an_archived_campaigns_map_stays_as_it_is(table):
    play = Mapped(table)
    table.allow(archived=True)
    play("move_on_map", "Wren", x=0.8, y=0.25, status=409)
    play.on_picture("uncover", 409, **ROOM)
    assert table.campaign.pictures.get().covers


def test_a_script_sets_a_map_and_moves_on_it(table, client):
    play = Play(table, "Wrecker: Might 2")
    gm, player = (
        {"Authorization": f"Bearer {create_token(user=each.user, name='Bot')}"}
        for each in (table.gm, table.player)
    )
    scene = f"/api/scenes/{table.key}{play.key}"
    pictures = f"/api/campaigns/{table.key}/pictures"

    def put(path, headers, status=200, **body):
        reply = client.put(f"{scene}/{path}", body, "application/json", headers=headers)
        assert reply.status_code == status, reply.content
        return reply.json()

    assert "not a JPEG" in client.post(pictures, b"text", "image/png", headers=gm).json()["detail"]
    assert "pixels" in client.post(pictures, drawn((70_000, 1)), "image/png", headers=gm).json()["detail"]
    picture = client.post(pictures, planted(), "image/png", headers=gm).json()
    assert client.get(picture["url"], headers=player).status_code == 404
    put("map", player, 403, picture=picture["id"])
    put("map", gm, 422, picture="f" * 12, covers=[ROOM])
    put("map", gm, picture=picture["id"], covers=[ROOM | {"x": 0, "width": 1}])
    put(f"places/{table.key}{play.character('Wrecker').key}", gm, **IN_THE_ROOM)
    seen = put(f"places/{table.key}{table.wren.key}", player, x=1, y=0)
    assert [(each["x"], each["y"]) for each in seen["cast"]] == [(1, 0), (None, None), (None, None)]
    assert trace_in(client.get(seen["map"]["url"], headers=player).content) < 5
    assert trace_in(client.get(seen["map"]["url"], headers=gm).content) > 200
    assert put("map", gm, picture=None)["map"] is None
