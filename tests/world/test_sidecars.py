"""A picture's covers and pins travel with a vault's folder."""

import json

import pytest

from campaigns.pictures.covers import Cover
from campaigns.pictures.services import add_picture
from common.errors import Refused
from scenes.maps.covering import add_cover, remove_cover
from tests.rooms.exploring import note
from tests.scenes.maps.mapping import ROOM, planted
from tests.world.test_vault import bring, export, new_gm, notes_of

SIDECAR = "Maps/keep.png.map.json"
BY_HAND = json.dumps({"pins": [{"x": 0.8, "y": 0.5, "note": "../The well.md"}], "covers": [ROOM]})
FILES = {
    "Keep.md": b"![[keep.png]]\n",
    "The well.md": b"Deep.\n",
    "Maps/keep.png": planted(),
    SIDECAR: b"\xef\xbb\xbf" + BY_HAND.encode() + b"\r\n",
}


def map_of(gm):
    return gm.seat.campaign.pictures.get(key=notes_of(gm)["Keep"].pictures["keep.png"])


def test_a_sidecar_covers_and_pins_its_picture_and_comes_back_as_it_went(table):
    bring(table.gm, FILES)
    assert map_of(table.gm).covers == (Cover(**ROOM),)
    assert map_of(table.gm).pins == [(0.8, 0.5, "note", notes_of(table.gm)["The well"].key)]
    assert export(table.gm) == FILES


def test_covers_made_here_go_to_another_gm_and_never_to_a_player(table):
    key = add_picture(table.gm.seat, planted()).key
    note(table.gm, "Keep", f"![](picture:{key})", "table")
    table.gm.do(add_cover, picture=key, cover=Cover(**ROOM))
    assert sorted(export(table.player)) == ["Keep.md", f"pictures/{key}.webp"]
    bring(other := new_gm(), export(table.gm))
    assert other.seat.campaign.pictures.get().covers == (Cover(**ROOM),)


def test_importing_again_keeps_what_was_done_in_play_unless_the_sidecar_has_changed(table):
    gm = table.gm
    bring(gm, FILES)
    key = map_of(gm).key
    gm.do(remove_cover, picture=key, cover=Cover(**ROOM))
    assert bring(gm, FILES) == []
    assert bring(gm, export(gm)) == []
    assert json.loads(export(gm)[SIDECAR]) == json.loads(BY_HAND) | {"covers": []}
    bring(gm, FILES | {SIDECAR: json.dumps({"covers": [ROOM | {"x": 0}]})})
    assert map_of(gm).key == key
    assert map_of(gm).covers == (Cover(**ROOM | {"x": 0}),)


def test_a_redrawn_picture_keeps_its_covers_and_pins(table):
    bring(table.gm, FILES)
    before = map_of(table.gm)
    bring(
        table.gm,
        {path: FILES[path] for path in FILES if path != SIDECAR} | {"Maps/keep.png": planted((80, 60))},
    )
    after = map_of(table.gm)
    assert after.key != before.key
    assert (after.covers, after.pins) == (before.covers, before.pins)


@pytest.mark.parametrize("text", ["{", '{"cover": []}', json.dumps({"covers": [ROOM | {"width": 2}]})])
def test_a_sidecar_that_cannot_be_read_stops_the_import(table, text):
    with pytest.raises(Refused, match=SIDECAR):
        bring(table.gm, FILES | {SIDECAR: text})
    assert not table.campaign.pictures.exists()
