"""A fight on a covered map, by touch and by keys."""

import pytest
from playwright.sync_api import expect

from campaigns.pictures.services import add_picture
from scenes.maps.models import Map
from tests.browser.actions import button, risen, sent, until
from tests.rooms.exploring import note
from tests.scenes.maps.mapping import IN_THE_ROOM, ROOM, Mapped, planted
from tests.scenes.playing import Play

# The rules, the rating, and the draws of a hit.
FIGHTS = {"2dX": ("2dx", "Stealth", (6, 7)), "d2": ("d2", "Might", (16,))}
PLACE = """(piece) => {
  const [face, ground] = [piece, piece.parentNode].map((each) => each.getBoundingClientRect());
  const [x, y] = [face.x + face.width / 2, face.y + face.height / 2];
  return [(x - ground.x) / ground.width, (y - ground.y) / ground.height];
}"""
ROOM_IS_SHOWN = """() => {
  const pen = document.createElement("canvas").getContext("2d");
  pen.drawImage(document.getElementById("map-picture"), 0, 0, 100, 100);
  return pen.getImageData(45, 28, 1, 1).data[0] > 200;
}"""


def piece(page, name):
    return page.locator(f"#ground .piece[data-name='{name}']")


def at(page, x, y):
    """The point of the window that is over a place on the map."""
    expect(page.locator("#ground")).to_be_visible()
    box = page.locator("#ground").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def stands_at(page, name, *place):
    until(page, lambda: piece(page, name).evaluate(PLACE) == pytest.approx(place, abs=0.01))


class Fingers:
    def __init__(self, page):
        self.devtools = page.context.new_cdp_session(page)

    def __call__(self, phase, *points):
        touches = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": touches})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


@pytest.mark.parametrize("name", FIGHTS)
def test_a_fight_on_a_covered_map(table, visit, load_dice, name):
    rules, rating, hit = FIGHTS[name]
    table.allow(rules=rules)
    table.player.post("add_row", table.wren, kind="item", name=f"Sabre ({rating} 1d6+1)")
    play = Mapped(table, "Wrecker: Health 9/9")
    play("edit_scene", field="target", value="5")
    play("move_on_map", "Wrecker", **IN_THE_ROOM)
    play("next_turn")
    player = visit(table.player, table.player.url("table") + "#scene", phone=True, has_touch=True)
    gm = visit(table.gm, table.gm.url("table"))
    sabre = player.locator("#aim button", has_text="Sabre")

    # By touch.
    button(player, "Put Wren on the map").tap()
    player.touchscreen.tap(*at(player, 0.8, 0.8))
    stands_at(gm, "Wren", 0.8, 0.8)
    expect(piece(gm, "Wren")).to_have_attribute("aria-current", "step")
    expect(piece(player, "Wrecker")).to_be_hidden()
    assert not player.evaluate(ROOM_IS_SHOWN)
    button(gm, "Uncover area 1").press("Enter")
    player.wait_for_function(ROOM_IS_SHOWN)
    piece(player, "Wrecker").tap()
    load_dice(*hit, 3)
    sabre.tap()
    gm.locator("#feed").get_by_role("button", name="Apply").click()
    expect(piece(player, "Wrecker")).to_have_accessible_name("Wrecker, Hurt")

    # By keys.
    piece(player, "Wren").focus()
    press(player, "Shift+ArrowLeft", "ArrowLeft")
    stands_at(gm, "Wren", 0.65, 0.8)
    piece(player, "Wrecker").press("Enter")
    load_dice(*hit, 6)
    sabre.press("Enter")
    expect(risen(player)).to_contain_text("7 off Health")
    gm.locator("#feed").get_by_role("button", name="Apply").press("Enter")
    expect(piece(player, "Wrecker")).to_have_accessible_name("Wrecker, Down")
    button(gm, "Undo").press("Enter")
    expect(piece(player, "Wrecker")).to_be_hidden()
    player.get_by_role("radio", name="List").check()
    expect(player.get_by_role("listitem", name="Wrecker")).to_be_visible()


def test_a_drag_and_the_zoom_outlast_redraws_and_two_who_drag_agree(table, visit):
    play = Mapped(table)
    play("move_on_map", "Wren", x=0.5, y=0.7)
    player = visit(table.player, table.player.url("table") + "#scene", phone=True, has_touch=True)
    gm = visit(table.gm, table.gm.url("table"))
    fingers = Fingers(player)
    posts = []
    player.on("request", lambda request: "/places/" in request.url and posts.append(request))

    fingers("Start", at(player, 0.4, 0.55), at(player, 0.6, 0.55))
    fingers("Move", at(player, 0.3, 0.55), at(player, 0.7, 0.55))
    fingers("End")
    until(player, lambda: player.locator("#ground").bounding_box()["width"] == pytest.approx(720, abs=5))
    zoomed = player.locator("#ground").bounding_box()
    fingers("Start", at(player, 0.5, 0.7))
    fingers("Move", at(player, 0.6, 0.8))
    gm.mouse.move(*at(gm, 0.5, 0.7))
    gm.mouse.down()
    gm.mouse.move(*at(gm, 0.1, 0.9), steps=2)
    gm.mouse.up()
    sent(gm)
    play.add("Wrecker: Might 2")
    expect(piece(player, "Wrecker")).to_be_attached()
    stands_at(player, "Wren", 0.6, 0.8)
    assert posts == []
    player.context.set_offline(True)
    fingers("End")
    stands_at(gm, "Wren", 0.1, 0.9)
    assert player.locator("#ground").bounding_box()["width"] == zoomed["width"]
    before = table.gm.seat.unlogged["places"]
    player.context.set_offline(False)
    stands_at(gm, "Wren", 0.6, 0.8)
    sent(player)
    stands_at(player, "Wren", 0.6, 0.8)
    assert table.gm.seat.unlogged["places"] == before + 1
    player.touchscreen.tap(*at(player, 0.45, 0.65))
    expect(gm.locator(".point")).to_have_text("Pia")


def test_a_gm_makes_a_map_ready_and_then_shows_it(table, visit):
    play = Mapped(table)
    play("edit_scene", field="picture", value=play.picture)
    play("remove_map")
    note(table.gm, "The well", "Deep and cold.", "table")
    player = visit(table.player, table.player.url("table") + "#scene", phone=True)
    gm = visit(table.gm, table.gm.url("table"))
    assert not player.evaluate(
        "performance.getEntries().some(({ name }) => /map\\b/.test(name) && !name.includes('?'))"
    )

    button(gm, "Add").click()
    expect(gm.locator("#menu > [inert]")).to_have_count(0)
    gm.get_by_text("Add a map").click()
    button(gm, "Use as the map").click()
    button(gm, "Cover").click()
    gm.mouse.move(*at(gm, 0.05, 0.05))
    gm.mouse.down()
    gm.mouse.move(*at(gm, 0.2, 0.3), steps=2)
    gm.mouse.up()
    gm.mouse.click(*at(gm, 0.9, 0.9))
    gm.mouse.click(*at(gm, 0.7, 0.7))
    press(gm, "Enter", "Shift+ArrowRight", "ArrowDown", "Enter", "Escape")
    expect(gm.locator(".map-cover")).to_have_count(4)
    drawn = table.campaign.pictures.get().covers[1:]
    for cover, meant in zip(
        drawn, [(0.05, 0.05, 0.15, 0.25), (0.7, 0.7, 0.2, 0.2), (0.5, 0.5, 0.125, 0.033)], strict=True
    ):
        assert cover == pytest.approx(meant, abs=0.01)
    button(gm, "Pin").click()
    gm.mouse.click(*at(gm, 0.2, 0.8))
    gm.keyboard.type("well")
    press(gm, "Enter")
    expect(gm.locator(".pin")).to_have_text("The well")
    expect(player.locator("#map-view")).to_have_count(0)
    button(gm, "Show to players").click()
    player.locator(".pin").click()
    expect(player.locator("#prep")).to_contain_text("Deep and cold.")


def test_a_chase_along_zones_by_keys(table, visit):
    play = Play(table)
    play("set_map", zones="Quay, Market, Roofs")
    player = visit(table.player, table.player.url("table"))
    button(player, "Put Wren on the map").press("Enter")
    press(player, "Shift+ArrowRight", "Shift+ArrowRight", "Enter")
    until(player, lambda: Map.objects.get().places == {table.wren.key: [0.75, 0.5]})
    zone = player.locator("#zones li", has_text="Roofs").bounding_box()
    assert piece(player, "Wren").bounding_box()["x"] + 22 > zone["x"]


def test_a_banner_follows_its_covers(table, visit):
    play = Mapped(table)
    play("edit_scene", field="picture", value=play.picture)
    player = visit(table.player, table.player.url("table"))
    is_shown = ROOM_IS_SHOWN.replace('getElementById("map-picture")', 'querySelector("#banner > img")')
    player.wait_for_function("() => document.querySelector('#banner > img').naturalWidth")
    assert not player.evaluate(is_shown)
    play.on_picture("uncover", **ROOM)
    player.wait_for_function(is_shown)


def test_a_picture_in_an_open_note_follows_its_covers(table, visit):
    play = Mapped(table)
    chart = note(table.gm, "Chart", f"![](picture:{play.picture})", "table")
    player = visit(table.player, table.player.url("note", chart.key))
    is_shown = ROOM_IS_SHOWN.replace('getElementById("map-picture")', 'querySelector("[data-zoom] img")')
    player.wait_for_function("() => document.querySelector('[data-zoom] img').naturalWidth")
    assert not player.evaluate(is_shown)
    play.on_picture("uncover", **ROOM)
    player.wait_for_function(is_shown)


def test_list_is_kept_until_there_is_another_map(table, visit):
    play = Mapped(table)
    player = visit(table.player, table.player.url("table") + "#scene", phone=True)
    listed = player.get_by_role("radio", name="List")
    listed.check()
    picture = player.locator("#map-picture")
    covered = picture.get_attribute("src")
    play.on_picture("cover", x=0, y=0, width=0.1, height=0.1)
    expect(picture).not_to_have_attribute("src", covered)
    expect(listed).to_be_checked()

    play("set_map", picture=add_picture(table.gm.seat, planted((300, 300))).key)
    play("show_map", picture=Map.objects.get().picture)
    expect(picture).to_be_visible()
    expect(listed).not_to_be_checked()
