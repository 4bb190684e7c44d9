"""One GM shares a folder of notes, and another starts a campaign from it."""

import json
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from campaigns.models import Campaign
from campaigns.pictures.pins import Pin
from characters.services.template import starting_lines
from common.errors import Refused
from scenes.maps.covering import add_pin, remove_cover
from table.prep.places import remembered
from tests.archives.zips import pack, unpack
from tests.cast import Member
from twofold.adventures import starting
from twofold.adventures.starting import start_adventure
from world import services
from world.heroes.reading import heroes_in
from world.heroes.services import take_hero
from world.threads.ticking import threads_in, tick_thread


def picture(colour):
    Image.new("RGB", (64, 48), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


COVERS = [{"x": 0.0, "y": 0.0, "width": 0.5, "height": 0.5}]
MILL = {
    "Mill/Start.md": "---\nstart: true\ntitle: The Mill\nrules: 2dx\naccent: sea\n"
    'description: Flour and fear.\ncover: "[[wheel.png]]"\n---\n'
    "## 1. The yard\n\n![[plan.png]]\n\n- [ ] Who oiled the wheel?",
    "Mill/Loft.md": "Sacks.",
    "Mill/Heroes/Lark.md": "---\nhero: true\n---\n![[lark.png]]\n\nStealth 2d10, Health 6/6, Luck 2/2",
    "Mill/Heroes/Ivo.md": "---\nhero: true\n---\nBows 2d10, Health 8/8",
    "Mill/Heroes/Una.md": "---\nhero: true\n---\nBows 2d12, Health 5/5",
    "Art/wheel.png": picture("red"),
    "Art/lark.png": picture("green"),
    "Art/plan.png": picture("blue"),
    "Art/plan.png.map.json": json.dumps(
        {"covers": COVERS, "pins": [{"x": 0.9, "y": 0.9, "note": "../Mill/Loft.md"}]}
    ),
    "Art/unused.png": picture("black"),
    "Diary.md": "My own plans.",
}


def started(member, files):
    return Member(member.user, start_adventure(member.user, BytesIO(pack(files))).campaign.key)


def shared(gm, **query):
    return unpack(b"".join(gm.get("share_adventure", **query).streaming_content))


def send(member, data, **fields):
    sent = {"zip": SimpleUploadedFile("mill.zip", data), "nonce": "n" * 16, **fields}
    return member.client.post(reverse("start_adventure"), sent)


def test_a_campaign_takes_its_name_rules_cover_and_list_from_its_adventure(table):
    seat = started(table.outsider, MILL).seat
    campaign = seat.campaign
    first = campaign.notes.get(title="The Mill")
    assert (campaign.name, campaign.rules, campaign.description) == ("The Mill", "2dx", "Flour and fear.")
    assert campaign.cover == first.cover != ""
    assert remembered(seat).address == f"notes/{first.key}/"
    assert [line.name for line in starting_lines(campaign)] == ["Bows", "Stealth", "Health"]
    assert not campaign.notes.exclude(audience="gm").exists()


def test_an_unmarked_first_page_shows_players_nothing_of_its_own(table):
    files = {
        "1 Intro.md": "---\ndescription: The miller did it.\ncover: a.png\n---\n",
        "a.png": picture("red"),
    }
    campaign = started(table.outsider, files | {"10 End.md": "Over."}).seat.campaign
    assert (campaign.name, campaign.description, campaign.cover) == ("1 Intro", "", "")


def test_a_shared_folder_is_as_it_was_before_play_and_holds_nothing_of_the_players(table):
    gm = started(table.gm, MILL)
    campaign = gm.seat.campaign
    pia = Member(table.player.user, campaign.key)
    campaign.seats.create(user=pia.user, name="Pia", role="player")
    lark = pia.do(take_hero, key=campaign.notes.get(title="Lark").key)
    assert lark.portrait_key
    diary = pia.do(services.add_note, title="Pia’s diary", body="Dear diary.", audience="table")
    first = campaign.notes.get(title="The Mill")
    plan = campaign.pictures.get(key=first.pictures["plan.png"])
    gm.do(services.add_note, title="The plan", body=f"![](picture:{plan.key})", audience="table")
    gm.do(remove_cover, picture=plan.key, cover=plan.covers[0])
    gm.do(add_pin, picture=plan.key, pin=Pin(0.7, 0.7, "note", diary.key))
    gm.do(tick_thread, key=first.key, thread=next(threads_in(first.text)).key, done=True)

    files = shared(gm, folder="Mill")
    assert set(files) == set(MILL) - {"Diary.md", "Art/unused.png"}
    assert files["Mill/Start.md"].decode() == MILL["Mill/Start.md"]
    assert json.loads(files["Art/plan.png.map.json"]) == json.loads(MILL["Art/plan.png.map.json"])
    assert b"Pia" not in b"".join(shared(gm).values()) and b"Dear diary" not in b"".join(shared(gm).values())

    again = started(table.outsider, files).seat.campaign
    assert [(hero.name, hero.is_taken) for hero in heroes_in(again)] == [
        (name, False) for name in ("Ivo", "Lark", "Una")
    ]
    assert [len(each.covers) for each in again.pictures.all() if each.pins] == [1]


def test_notes_that_were_written_here_carry_the_campaigns_name_and_rules(table):
    table.allow(rules="d2")
    table.gm.do(services.add_note, title="Act one", body="Begin.", audience="gm")
    there = started(table.outsider, shared(table.gm)).seat.campaign
    assert (there.name, there.rules) == (table.campaign.name, "d2")
    assert "no GM’s notes in that folder" in table.gm.get("share_adventure", folder="Nowhere").text


def test_a_zip_that_is_sent_twice_starts_one_campaign_and_ends_at_its_invite(table):
    replies = [send(table.outsider, pack(MILL), time_zone="Europe/Oslo") for _ in range(2)]
    campaign = Campaign.objects.get(name="The Mill")
    assert {reply.url for reply in replies} == {reverse("people", args=[campaign.key])}
    assert (campaign.invites.get().role, campaign.time_zone) == ("player", "Europe/Oslo")


def test_a_start_that_fails_says_why_and_leaves_nothing(table, monkeypatch):
    assert "no Markdown" in send(table.outsider, pack({"a.txt": "Hello"})).text

    def refuse(pen, page):
        raise Refused("No room.")

    monkeypatch.setattr(starting, "_open", refuse)
    assert "Nothing was started. No room." in send(table.outsider, pack(MILL)).text
    assert Campaign.objects.count() == 1
