"""Covered pixels never leave the server."""

import html
import json
import re
from io import BytesIO

import pytest
from django.test import Client
from PIL import Image

from campaigns.pictures.covers import MAX_COVERS, Cover, outline_of
from campaigns.pictures.services import add_picture
from common.pictures import painted_over, read_sizes
from scenes.maps.covering import set_covers
from table.screen.services import new_screen, pair_screen
from table.screen.views import COOKIE
from tests.archives.zips import exported, imported, unpack
from tests.rooms.exploring import note
from tests.scenes.maps.mapping import GROUND, IN_THE_ROOM, ROOM, Mapped, planted, trace_in
from tests.scenes.playing import Play
from tests.world.test_vault import bring
from twofold.api.tokens import create_token

# Of 255. Compressing a grey picture adds up to 4 by itself, and a cover with no margin leaves over 20.
NOISE = 5


def pictures_in(client, url, **headers):
    """Every picture that an address gives, links to or holds in a zip, with where each was found."""
    reply = client.get(url, headers=headers)
    assert reply.status_code == 200, url
    body = b"".join(reply)
    if reply["Content-Type"].startswith("image/"):
        return [(url, body)]
    if body.startswith(b"PK"):
        return [(url, data) for name, data in unpack(body).items() if name.endswith((".webp", ".png"))]
    linked = set(
        re.findall(r'(/[\w/]*/pictures/[0-9a-f]{12}(?:\?[^"\\]*)?)["\\]', html.unescape(body.decode()))
    )
    # A screen cannot follow a link, or open a campaign's own addresses.
    linked = {link for link in linked if url != "/screen/" or link.startswith(url)}
    sizes = {each for link in linked for each in (link, f"{link}{'&' if '?' in link else '?'}full")}
    return [(url, data) for link in sizes for _, data in pictures_in(client, link, **headers)]


def test_no_picture_that_a_player_or_the_tv_can_get_holds_what_is_covered(table):
    gm = table.gm
    sidecar = json.dumps({"covers": [ROOM]})
    files = {"Keep.md": "---\ncover: keep.png\n---\n![[keep.png]]", "keep.png": planted((1400, 1000))}
    bring(gm, files | {"keep.png.map.json": sidecar})
    keep = table.campaign.notes.get(title="Keep")
    key = table.campaign.pictures.get().key
    play = Play(table)
    play("edit_scene", field="picture", value=key)
    play("set_map", picture=key, shown=1)
    gm.post("edit_setting", field="cover", value=key)
    gm.post("say", text=f"![](picture:{key})", character="narrator", to="table")
    gm.post("show_note", keep, everyone="1")
    screen, secret = new_screen()
    gm.do(pair_screen, code=screen.code)
    tv = Client()
    tv.cookies[COOKIE] = secret

    def everything(member):
        pages = [member.url("picture", key), member.url("table"), member.url("note", keep)]
        pages += [member.url("scene", play.key), member.url("chronicle"), member.url("history")]
        pages += [member.url("chronicle_zip"), member.url("export_world"), "/"]
        bearer = {"Authorization": f"Bearer {create_token(user=member.user, name='Bot')}"}
        api = [f"/api/campaigns/{table.key}/{path}" for path in ("scene", "vault.zip", f"pictures/{key}")]
        found = [each for url in pages for each in pictures_in(member.client, url)]
        found += [each for url in api for each in pictures_in(member.client, url, **bearer)]
        assert {url for url, _ in found} == {*pages, *api}
        return found

    got = everything(table.player) + everything(table.spectator)
    got += (on_tv := pictures_in(tv, "/screen/"))
    got += pictures_in(table.player.client, "/account/data.json")
    got += (as_player := pictures_in(gm.client, f"{gm.url('note', keep)}?as={table.player.seat.key}"))
    assert on_tv
    assert as_player
    traces = {data: trace_in(data) for data in {data for _, data in got}}
    assert [url for url, data in got if traces[data] > NOISE] == []
    assert {Image.open(BytesIO(data)).width for data in traces} == {1280, 1400}
    assert all(trace_in(data) > 200 for _, data in pictures_in(gm.client, gm.url("table")))


@pytest.mark.parametrize(("size", "mode"), [((97, 61), "RGBA"), ((1003, 701), "RGB"), ((3300, 500), "RGB")])
def test_nothing_bleeds_past_a_covers_edge_and_the_rest_is_kept(size, mode):
    outline = outline_of((Cover(**ROOM),))
    for stored in filter(None, read_sizes(planted(size, mode=mode))):
        painted = painted_over(stored, outline)
        assert trace_in(stored) > 200
        assert trace_in(painted) <= NOISE
        image = Image.open(BytesIO(painted)).convert("RGB")
        beside = image.getpixel((round(0.59 * image.width) + 14, round(0.4 * image.height)))
        assert beside == pytest.approx(GROUND, abs=NOISE)


def test_a_kept_copy_is_good_only_while_its_reader_would_see_the_same(table):
    play = Mapped(table)
    url = table.player.url("picture", play.picture)

    def again(reply):
        return table.player.client.get(url, headers={"If-None-Match": reply["ETag"]})

    covered = table.player.client.get(url)
    assert covered["Cache-Control"] == "private, no-cache"
    play.on_picture("cover", x=0.4, y=0.3, width=0.1, height=0.1)
    assert again(covered).status_code == 304
    play.on_picture("uncover", x=0.4, y=0.3, width=0.1, height=0.1)
    undo = json.loads(play.on_picture("uncover", **ROOM)["HX-Trigger"])["twofold:undo"]["url"]
    whole = again(covered)
    assert trace_in(whole.content) > 200
    table.gm.client.post(undo, {"nonce": "n" * 16})
    assert again(whole).content == covered.content


def test_an_outline_is_the_same_however_it_was_divided():
    halves = (Cover(0.1, 0.1, 0.2, 0.4), Cover(0.3, 0.1, 0.2, 0.2), Cover(0.2, 0.3, 0.3, 0.2))
    assert outline_of(halves) == outline_of((Cover(0.1, 0.1, 0.4, 0.4),))
    apart = (Cover(0.1, 0.1, 0.1, 0.1), Cover(0.1, 0.5, 0.1, 0.1))
    assert outline_of(apart) == tuple(cover.box for cover in apart)


def test_a_picture_for_a_live_scene_waits_until_the_gm_has_covered_and_shown_it(table):
    play = Play(table)
    key = add_picture(table.gm.seat, planted()).key
    before = table.player.seat.tally
    play("set_map", picture=key)
    table.gm.post("cover", key, **ROOM)
    assert table.player.get("picture", key).status_code == 404
    assert "map.js" not in table.player.get("table").text
    assert table.player.seat.tally == before
    play("show_map", picture="f" * 12, status=409)
    play("show_map", picture=key)
    assert trace_in(table.player.get("picture", key).content) <= NOISE
    assert key in table.player.get("table").text


def test_a_bad_cover_is_refused_and_says_why(table):
    play = Mapped(table)
    assert "within" in play.on_picture("cover", 422, **ROOM | {"width": 0.9}).text
    assert "width" in play.on_picture("cover", 422, **ROOM | {"height": 0}).text
    assert "fraction" in play.on_picture("cover", 422, **ROOM | {"x": "nan"}).text
    many = [Cover(0, 0, (n + 1) / 200, 0.1) for n in range(MAX_COVERS)]
    table.gm.do(set_covers, picture=play.picture, covers=many)
    assert "100 covers" in play.on_picture("cover", 422, **ROOM).text


def test_a_reader_sees_the_pins_whose_targets_they_may_read_at_the_table_and_in_a_note(table):
    play = Mapped(table)
    gm = table.gm
    chart = note(gm, "Chart", f"![](picture:{play.picture})", "table")
    pinned = {"The well": ("table", 0.8), "The vault": ("gm", 0.7), "The cellar": ("table", 0.45)}
    pinned["The letter"] = ([table.player.seat.key], 0.9)
    targets = {title: note(gm, title, readers=readers) for title, (readers, _) in pinned.items()}
    before = table.other.seat.tally
    for title in ("The vault", "The cellar", "The letter", "The well"):
        assert table.other.seat.tally == before
        play.on_picture("pin", x=pinned[title][1], y=0.4, target=f"note:{targets[title].key}")
    play.on_picture("pin", x=0.1, y=0.1, target=f"scene:{play.key}")

    def seen(member):
        at_table = re.findall(r"</svg><span>(.*?)</span></a>", member.get("table").text)
        assert re.findall(r"<text[^>]*>(.*?)</text>", member.get("note", chart).text) == at_table
        return set(at_table) - {"The False Light"}

    assert seen(gm) == set(pinned)
    assert seen(table.player) == {"The well", "The letter"}
    assert seen(table.other) == {"The well"}
    play.on_picture("uncover", **ROOM)
    play.on_picture("unpin", x=0.8, y=0.4, target=f"note:{targets['The well'].key}")
    assert seen(table.other) == {"The cellar"}


def test_an_archive_carries_maps_places_covers_and_pins(table):
    play = Mapped(table)
    play("move_on_map", "Wren", x=0.8, y=0.25)
    play.on_picture("pin", x=0.1, y=0.1, target=f"scene:{play.key}")
    moved = imported(table.gm, exported(table.gm)).seat.campaign
    picture = moved.pictures.get()
    assert picture.covers == (Cover(**ROOM),)
    assert picture.pins == [(0.1, 0.1, "scene", play.key)]
    assert picture.uses.filter(place="map.picture").exists()
    assert moved.maps.get().places == {table.wren.key: [0.8, 0.25]}


def test_only_those_who_may_see_a_picture_hear_that_its_covers_changed(table):
    play = Mapped(table)
    play("remove_map")
    before = table.player.seat.tally
    play.on_picture("uncover", **ROOM)
    assert table.player.seat.tally == before
    note(table.gm, "Chart", f"![](picture:{play.picture})", "table")
    play.on_picture("cover", **ROOM)
    assert table.player.seat.unlogged["covers"] == 1


def test_changing_the_map_takes_off_whoever_stood_under_a_cover(table):
    play = Mapped(table, "Wrecker: Health 9/9")
    play("move_on_map", "Wrecker", **IN_THE_ROOM)
    play("move_on_map", "Wren", x=0.9, y=0.9)
    play("set_map", zones="Quay, Market")
    assert play.seen_by(table.player) == {"Wren": (0.9, 0.9)}


def test_a_new_pin_reaches_an_open_note(table):
    play = Mapped(table)
    chart = note(table.gm, "Chart", f"![](picture:{play.picture})", "table")
    since = table.player.seat
    query = {"after": since.campaign.seq, "tally": since.tally, "follows": f"notes:{chart.key}"}
    play.on_picture("pin", x=0.9, y=0.9, target=f"note:{chart.key}")
    assert "pinned" in table.player.get("news", **query).text
