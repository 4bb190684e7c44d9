import re
from datetime import timedelta
from io import BytesIO

import pytest
from django.test import Client
from django.utils import timezone
from PIL import Image

from campaigns.live.listeners import read
from campaigns.pictures.services import add_picture
from characters.services.portraits import set_portrait
from common.limits import rates
from scenes.clocks.services import add_clock
from scenes.services.scenes import prepare_scene
from scenes.stage import live_stage
from table.screen import services, showing
from table.screen.models import Screen
from table.screen.views import COOKIE
from tests.archives.zips import exported, unpack
from tests.scenes.playing import Play
from world import services as notes


def code_on(tv):
    return re.search(r'data-code="(\w+)"', tv.get("/screen/").text)[1]


def image(format):
    Image.new("RGB", (8, 8)).save(file := BytesIO(), format)
    return file.getvalue()


@pytest.fixture
def tv(table):
    client = Client()
    assert table.gm.post("pair_screen", code=code_on(client)).status_code == 204
    return client


def test_a_code_lasts_over_a_reload_is_typed_loosely_and_works_once(table, client):
    code = code_on(client)
    assert code_on(client) == client.get("/screen/code").json()["code"] == code
    assert client.get("/screen/news").status_code == 404
    table.gm.post("pair_screen", code=f" {code[:3].lower()}-{code[3:]}")
    assert client.get("/screen/code").json()["code"] == ""
    assert "The Salt Marches" in client.get("/screen/").text
    assert table.gm.post("pair_screen", code=code).json()["field"] == "code"


def test_a_code_expires_but_a_pairing_does_not(table, tv, client):
    code = code_on(client)
    Screen.objects.update(since=timezone.now() - timedelta(minutes=services.CODE_MINUTES))
    assert table.gm.post("pair_screen", code=code).status_code == 422
    assert code_on(client) != code
    assert (Screen.objects.count(), tv.get("/screen/news").status_code) == (2, 200)


def test_wrong_codes_run_out_even_for_the_right_one(table, client):
    code = code_on(client)
    for _ in range(rates.WRONG_SCREEN_CODES.most):
        assert table.gm.post("pair_screen", code="AAAAAA").status_code == 422
    assert table.gm.post("pair_screen", code=code).status_code == 429


def test_unpaired_screens_are_few(tv, monkeypatch):
    monkeypatch.setattr(services, "MAX_WAITING", 3)
    monkeypatch.setattr(rates, "SCREEN_CODES", rates.SCREEN_CODES._replace(most=6))
    assert [Client().get("/screen/").status_code for _ in range(6)] == [200] * 5 + [429]
    assert (Screen.objects.filter(campaign=None).count(), tv.get("/screen/news").status_code) == (3, 200)


def test_revoking_ends_its_stream_even_in_an_archived_campaign(table, tv):
    scope = {}
    tv.get("/screen/live", **{"asgi.scope": scope})
    table.gm.type("1d20")
    table.allow(archived=True)
    table.gm.post("revoke_screen", table.campaign.screens.get())
    [reply] = read(table.campaign.pk, [scope["twofold.listener"]])
    assert (reply.chunk, reply.last) == (b"event: end\ndata: removed\n\n", True)
    assert "Salt" not in tv.get("/screen/").text


def test_its_secret_is_only_in_its_cookie_and_opens_nothing_else(table, tv):
    cookie = tv.cookies[COOKIE]
    screen = table.campaign.screens.get()
    assert (cookie["httponly"], cookie["path"]) == (True, "/screen/")
    kept = str(unpack(exported(table.gm))) + tv.get("/screen/").text + table.gm.get("screens").text
    assert cookie.value not in kept + str(vars(screen))
    assert screen.digest not in kept
    assert tv.get(table.gm.url("table")).status_code == 302
    assert {tv.post(f"/screen/{path}").status_code for path in ("", "live", "news", "code")} == {405}


def test_it_shows_open_rolls_that_stand(table, tv, load_dice):
    load_dice(8, 4, 1, 1)
    roll = table.player.roll(table.wren, "Stealth", task="Slip past")
    hidden = table.player.roll(table.wren, "Sailing", seen_by="blind")
    page = tv.get("/screen/news?after=0").text
    assert all(words in page for words in ("Wren · Stealth", "Critical success", "Slip past"))
    assert "Sailing" not in page
    table.gm.post("void", roll.seq, reason="Slip")
    table.gm.post("reveal", hidden.seq)
    page = tv.get("/screen/").text
    assert "Wren · Sailing" in page
    assert "Stealth" not in page


def test_it_gets_no_more_in_a_gms_browser_or_by_asking_for_other_parts(table, tv):
    table.gm.do(add_clock, name="The reef", segments="4")
    table.gm.do(add_clock, name="The cutter", segments="4", hidden=True)
    table.gm.client.cookies[COOKIE] = tv.cookies[COOKIE].value
    for path in ("", f"news?after=0&follows=clocks+sheet:{table.wren.key}"):
        page = table.gm.client.get(f"/screen/{path}").text
        assert "The reef" in page
        assert not any(words in page for words in ("cutter", "Stealth", "hx-post"))


def test_it_gets_only_the_portraits_of_its_own_tables_open_characters(table, tv):
    npc = table.npc()
    for character in (table.wren, npc):
        table.gm.do(set_portrait, key=character.key, webp=image("WEBP"))
    assert tv.get(f"/screen/portraits/{table.wren.key}")["Content-Type"] == "image/webp"
    assert tv.get(f"/screen/portraits/{npc.key}").status_code == 404
    assert Client().get(f"/screen/portraits/{table.wren.key}").status_code == 404


def test_a_note_is_shown_with_its_picture_but_not_its_secrets_until_it_is_taken_down(table, tv):
    chart, trap = (add_picture(table.gm.seat, image(format)).key for format in ("PNG", "JPEG"))
    body = f"Low tide. ![Chart](picture:{chart})\n\n> [!secret]\n> Mined. ![Trap](picture:{trap})"
    note = table.gm.do(notes.add_note, title="The reef", body=body, audience="table")
    assert "Low tide" not in tv.get("/screen/").text
    table.gm.do(notes.show_note, key=note.key)
    page = tv.get("/screen/").text
    assert "Low tide" in page
    assert f'src="/screen/pictures/{chart}' in page
    assert "Mined" not in page
    assert trap not in page
    assert [tv.get(f"/screen/pictures/{key}").status_code for key in (chart, trap)] == [200, 404]
    table.gm.post("clear_screen")
    assert "Low tide" not in tv.get("/screen/").text


def test_a_shown_note_comes_down_when_a_turn_passes(table, tv):
    table.gm.post("new_scene", title="The belfry")
    note = table.gm.do(notes.add_note, title="The reef", body="Low tide.", audience="table")
    table.gm.do(notes.show_note, key=note.key)
    assert "Low tide" in tv.get("/screen/").text
    before = table.last.seq
    table.gm.post("next_turn", table.campaign.scene)
    assert "parts" in tv.get(f"/screen/news?after={before}").text
    assert "Low tide" not in tv.get("/screen/").text


def test_a_note_for_some_players_or_taken_back_is_not_on_it(table, tv):
    note = table.gm.do(notes.add_note, title="The coat", body="", audience=[table.player.seat.key])
    before = table.last.seq
    table.gm.do(notes.show_note, key=note.key)
    assert "parts" not in tv.get(f"/screen/news?after={before}").text
    shared = table.gm.do(notes.add_note, title="The reef", body="", audience="table")
    table.gm.do(notes.show_note, key=shared.key)
    table.gm.do(notes.remove_note, key=shared.key)
    assert "The reef" not in tv.get("/screen/").text
    table.gm.do(notes.restore_note, key=shared.key)
    assert "The reef" not in tv.get("/screen/").text


def test_it_shows_the_live_scene_and_an_order_with_no_sign_of_hidden_turns(table, tv):
    table.gm.do(prepare_scene, title="The ambush")
    table.gm.post("new_scene", title="The False Light")
    scene = table.campaign.scene
    table.gm.post("add_to_cast", scene, line="Lookout: Notice 2d8", hidden=1)
    table.gm.post("add_to_cast", scene, line="Wrecker x2: Blades 2d8", together=1)

    def next_turn():
        before = table.last.seq
        table.gm.post("next_turn", scene, seen=live_stage(table.campaign, for_gm=True).seen)
        return tv.get(f"/screen/news?after={before}").text

    assert re.search(rf'turn-{table.wren.key}"[^>]*aria-current', next_turn())
    next_turn()
    page = next_turn()
    assert "parts" not in next_turn()
    assert all(words in page for words in ("The False Light", "Round 1", "×2", ">Wrecker<"))
    assert not any(words in page for words in ("ambush", "Lookout", "Blades"))


def test_a_group_goes_by_its_own_name_unless_just_one_of_it_stands(table, tv):
    play = Play(table)
    play.add("Wrecker x2: Blades 2d8", together=1)
    play("mark_down", "Wrecker 1", down="1")
    assert ">Wrecker 2<" in tv.get("/screen/").text
    play("mark_down", "Wrecker 2", down="1")
    assert all(words in tv.get("/screen/").text for words in ("×2", ">Wrecker<"))


def test_drawing_it_takes_few_queries_however_large_the_cast(table, tv, django_assert_max_num_queries):
    table.gm.post("new_scene", title="The False Light")
    table.gm.post("add_to_cast", table.campaign.scene, line="Wrecker x15: Blades 2d8")
    for _ in range(8):
        table.player.type("1d20")
    with django_assert_max_num_queries(9):
        assert tv.get("/screen/").text.count('id="turn-') == showing.MOST_TURNS


def test_a_screen_that_loads_later_does_not_show_an_old_roll_as_new(table, tv, monkeypatch):
    table.player.roll(table.wren, "Stealth", task="the vault")
    assert "the vault" in tv.get("/screen/").text
    later = timezone.now() + showing.SHOWN_FOR
    monkeypatch.setattr("table.screen.showing.timezone.now", lambda: later)
    assert "the vault" not in tv.get("/screen/").text
