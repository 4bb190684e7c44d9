import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Campaign
from campaigns.pictures.services import add_picture
from tests.archives.zips import pack, unpack
from tests.cast import Member
from tests.factories import GMSeatFactory
from tests.rooms.exploring import drawn, note
from world.erasing import erase_writing
from world.services import change_note
from world.vault import obsidian

VAULT = {
    "Coast/Places/Gull Point.md": "---\r\ntags: [ruin, '#sea']\r\naliases:\r\n  - The Light\r\n---\r\n"
    "![[map.png|300]]\r\n\r\nSee [[Folk/Pell#Debts|the sergeant]] %%he lies%%and [[Nowhere]]."
    "\r\nMore.\r\n\r\nEnd ^a1",
    "Coast/Folk/Pell.md": "> [!warning]- Bites\n> A dog.\n\n"
    "[Up](../Places/Gull%20Point.md), `%%[[x]]%%` ![[gone.jpg]]",
    "Coast/Places/Pell.md": "A village near [[The Light]]. ![](bad.png)",
    "Coast/art/map.png": drawn(),
    "Coast/art/bad.png": b"no",
    "Coast/rules.pdf": b"%PDF",
    "Coast/Long.md": "x" * 30_000,
    "Coast/Broken.md": b"\xe9",
    "Coast/.obsidian/app.md": "",
    "__MACOSX/Coast/._Pell.md": b"\0",
}


def send(member, files, **more):
    reply = member.post("import_world", vault=SimpleUploadedFile("vault.zip", pack(files)), **more)
    return member.client.get(reply["HX-Redirect"]) if "HX-Redirect" in reply else reply


def notes_of(member):
    return {each.title: each for each in member.seat.campaign.notes.all()}


def test_the_preview_names_bad_files_and_links_and_saves_nothing(table):
    preview = send(table.gm, VAULT).text
    assert re.search(r"Found 3 notes\s+and 1 picture", preview)
    for named in ("“nowhere”", "gone.jpg", "art/bad.png is", "rules.pdf is", "Long.md is", "Broken.md is"):
        assert named in preview
    assert "app.md" not in preview
    assert "._" not in preview
    assert "“the light”" not in preview
    assert not notes_of(table.gm)
    assert not table.campaign.pictures.exists()


def test_a_vault_arrives_for_gms_and_only_once(table):
    send(table.gm, VAULT, confirm="yes")
    assert "Nothing new" in send(table.gm, VAULT, confirm="yes").text
    notes = notes_of(table.gm)
    picture = table.campaign.pictures.get()
    point = notes["Gull Point"]
    assert set(notes) == {"Gull Point", "Pell (Folk)", "Pell (Places)"}
    assert (point.tags, point.aliases) == (["Places", "ruin", "sea"], ["The Light"])
    assert point.text == (
        f"![](picture:{picture.key})\n\nSee [[Pell (Folk)|the sergeant]] and [[Nowhere]].\nMore.\n\n"
        "> [!secret]\n> he lies\n\nEnd"
    )
    assert notes["Pell (Folk)"].text == "> **Bites**\n> A dog.\n\n[[Gull Point|Up]], `%%[[x]]%%` gone.jpg"
    assert {each.audience for each in notes.values()} == {table.last.audience} == {"gm"}
    assert table.campaign.links.filter(name="gull point").exists()
    assert Campaign.objects.count() == 1


def test_a_picture_that_fails_late_leaves_nothing_behind(table):
    files = {"A.md": "![[a.png]] ![[b.png]]", "a.png": drawn(), "b.png": drawn((900, 900))[:200]}
    assert "b.png is damaged" in send(table.gm, files, confirm="yes").json()["detail"]
    assert not notes_of(table.gm)
    assert not table.campaign.pictures.exists()
    assert Campaign.objects.count() == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [({"a.md": "", "b.png": b"\0" * 25_000_000}, "swell"), ({"a.txt": ""}, "no Markdown")],
    ids=["bomb", "empty"],
)
def test_a_bad_zip_is_refused_beside_the_field(table, files, cause):
    refusal = send(table.gm, files).json()
    assert cause in refusal["detail"]
    assert refusal["field"] == "vault"


def test_an_exported_world_imports_to_the_same_notes(table):
    key = add_picture(table.gm.seat, drawn()).key
    text = f"![Map 2](picture:{key}) 100\\%\\% [[a/b: c?|x]] [[Tides#Noon]] ^id"
    text += "\n\n> [!note] As typed\n\n> [!secret]\n> S"
    note(table.gm, "a/b: c?", text, "table", tags=["Two words", "#1", "no"], aliases=["Été, or not"])
    for body in ("---\nNo front matter\n---", "```\n%% [[x.png]]\n```", ""):
        note(table.player, "Tides", body)
    seat = GMSeatFactory()
    there = Member(seat.user, seat.campaign.key)
    send(there, unpack(table.gm.get("export_world").getvalue()), confirm="yes")
    fields = ("title", "text", "tags", "aliases")
    here, arrived = (
        list(each.notes.order_by("pk").values(*fields)) for each in (table.campaign, seat.campaign)
    )
    assert arrived == here
    assert there.get("picture", key).status_code == 200


def test_a_player_exports_only_what_they_may_read_under_its_present_names(table):
    shown, secret = (add_picture(table.gm.seat, drawn()).key for _ in range(2))
    note(table.gm, "Plot")
    old = note(table.gm, "Inn", "", "table")
    note(
        table.gm,
        "Quay",
        f"[[Inn]] [[Plot|fog]] ![](picture:{shown})\n\n> [!secret]\n> ![](picture:{secret})",
        "table",
    )
    table.gm.do(change_note, key=old.key, title="Tavern")
    files = unpack(table.player.get("export_world").getvalue())
    assert set(files) == {"Quay.md", "Tavern.md", f"pictures/{shown}.webp"}
    assert files["Quay.md"].decode().endswith(f"---\n[[Tavern]] fog ![](pictures/{shown}.webp)\n")


def test_a_leaving_gms_imported_words_stay_only_where_they_stand(table):
    send(table.gm, {"Kept.md": "Stays\nCut since", "Gone.md": "Removed since"}, confirm="yes")
    notes = notes_of(table.gm)
    table.gm.do(change_note, key=notes["Kept"].key, body="Stays")
    table.gm.post("remove_note", notes["Gone"])
    erase_writing(table.gm.seat)
    assert {title: each.text for title, each in notes_of(table.gm).items()}["Kept"] == "Stays"
    assert notes["Kept"].versions.get().text == "Stays\n…"
    assert not table.campaign.notes.filter(text__contains="since").exists()


def test_what_obsidian_keeps_out_of_sight_arrives_as_secrets(table):
    page = "---\nplot: Act 1: the bell\n---\nOpen<!-- a %% b --> %%c <!-- d%%words"
    assert "cannot be read" in send(table.gm, {"Odd.md": page}, confirm="yes").text
    secrets = ["a %% b", "c <!-- d", "plot: Act 1: the bell"]
    assert notes_of(table.gm)["Odd"].text.split("\n\n> [!secret]\n> ") == ["Open words", *secrets]


def test_properties_that_a_note_has_no_field_for_are_kept_as_a_secret():
    front, text = obsidian.split_front(
        "---\nTags:\n- npc\nstatus: dead\nstats:\n  hp: 7\ntitle: Pell\n---\nA man."
    )
    assert (front.title, front.tags, text) == ("Pell", ("npc",), "A man.")
    assert front.properties == "status: dead\nstats:\n  hp: 7"
