import html
import os
import re
import shutil
import subprocess

import httpx
import pytest
from django.urls import resolve, reverse

from campaigns.pictures.services import add_picture
from campaigns.services.invites import create_invite
from common.view_options import options_of
from scenes.clocks.services import add_clock
from scenes.services.scenes import prepare_scene
from story.services import post
from tests.archives.zips import pack
from tests.cast import Table
from tests.history.verify.playing import call
from tests.rooms.aiming import hit
from tests.rooms.exploring import drawn
from world.reveals.keys import keyed_secrets
from world.services import add_note


def test_the_page_shows_every_route_and_names_no_other_host(db, client):
    page = client.get("/api/", follow=True).text
    schema = client.get("/api/openapi.json").json()
    assert len(schema["paths"]) > 10
    for path in schema["paths"]:
        assert f" {path}</code>" in page
    assert not re.search(r'(src|href)="(https?:)?//', page)
    for name in re.findall(r'href="#(\w+)"', page):
        assert f'id="{name}"' in page


def test_every_reference_in_the_schema_leads_somewhere(db, client):
    response = client.get("/api/openapi.json")
    named = set(re.findall(r'"#/components/schemas/(\w+)"', response.text))
    assert named == set(response.json()["components"]["schemas"])


@pytest.mark.skipif(not shutil.which("curl"), reason="The requests need curl.")
def test_each_request_runs_as_it_is_copied(site, api, tmp_path):
    table = Table()
    (tmp_path / "vault.zip").write_bytes(pack({"Mill.md": "Old."}))
    table.player.post("add_row", table.wren, kind="item", name="Net (Might, Tangled)")
    (tmp_path / "map.png").write_bytes(drawn())
    environment = {
        "PATH": os.environ["PATH"],
        "TOKEN": api(table.gm).token,
        "CAMPAIGN": table.key,
        "CHARACTER": table.wren.key,
        "FRIEND": table.odo.key,
        "CALL": call(table, "ability", "Lore").key,
        "CODE": table.gm.do(create_invite, role="player").code,
        "NOTE": table.gm.do(add_note, title="Tides", body="%%Low.%%", audience="table").key,
        "SECRET": keyed_secrets("%%Low.%%")[0].key,
        "SCENE": table.key + table.gm.do(prepare_scene, title="Ambush", joining=[table.wren]).key,
        "POST": str(table.gm.do(post, text="The tide is out.").seq),
        "SEQ": str(hit(table.gm, table.wren, table.odo, "Net").seq),
        "PICTURE": add_picture(table.gm.seat, drawn()).key,
        "CLOCK": table.gm.do(add_clock, name="The tide", segments="4").key,
    }
    with httpx.Client(base_url=site.url, trust_env=False) as client:
        page = client.get("/api/docs").text
        paths = client.get("/api/openapi.json").json()["paths"]
    commands = [html.unescape(each) for each in re.findall(r'data-copy="(curl [^"]*)"', page)]
    assert len(commands) == sum(map(len, paths.values()))
    for command in commands:
        assert f'"{site.url}/api/' in command
        # A stream never ends by itself.
        seconds = 2 if "/events" in command else 30
        run = f"{command} --max-time {seconds} --write-out ' %{{http_code}}'"
        printed = subprocess.run(
            run, shell=True, env=environment, cwd=tmp_path, capture_output=True, errors="replace"
        ).stdout
        assert printed.endswith(" 200"), (command, printed)
    assert table.wren.rows.get(name="Health").value == "2"


def test_the_server_finds_each_routes_marks():
    def marks(name):
        return options_of(resolve(reverse(f"api:{name}", args=["0" * 12])).func)

    assert marks("add_character").body_limit == marks("import_characters").body_limit
    assert marks("add_character").body_limit.size > marks("roll_notation").body_limit.size
    assert marks("download_chain").pool
    assert not marks("roll_notation").pool
