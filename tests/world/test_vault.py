"""A vault goes in whole, and comes out unchanged."""

import random
import re
from html import unescape
from io import BytesIO
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.models import Campaign
from campaigns.pictures import services as pictures
from story.striking import strike_words
from tests.archives import zips
from tests.archives.zips import pack, unpack
from tests.cast import Member
from tests.factories import GMSeatFactory
from tests.rooms.exploring import drawn, note
from world.erasing import erase_writing
from world.front_matter import read_front
from world.prose import prose
from world.services import change_note, remove_note
from world.vault import importing
from world.vault.models import Original
from world.vault.originals import bytes_of
from world.vault.planning import Vault
from world.vault.reading import Zipped

SAMPLES = Path(__file__).parent / "vaults"


def send(member, files, **more):
    reply = member.post("import_world", vault=SimpleUploadedFile("vault.zip", pack(files)), **more)
    return member.client.get(reply["HX-Redirect"]) if "HX-Redirect" in reply else reply


def plan(member, files):
    return Vault(member.seat, Zipped(BytesIO(pack(files))))


def bring(member, files, choices=None):
    return importing.import_vault(member.user, plan(member, files), choices)


def notes_of(member):
    return {each.title: each for each in member.seat.campaign.notes.filter(removed=False)}


def export(member):
    return unpack(member.get("export_world").getvalue())


def new_gm():
    seat = GMSeatFactory()
    return Member(seat.user, seat.campaign.key)


def sample(name):
    folder = SAMPLES / name
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def shared(table, files):
    bring(table.gm, files)
    for each in table.campaign.notes.all():
        table.gm.do(change_note, key=each.key, audience="table")
    return {each.path: each for each in table.campaign.notes.all()}


def read(member, subject):
    return str(prose(subject.text_for(member.seat), member.seat, subject, anchors=True))


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.iterdir()))
def test_a_sample_comes_out_as_it_went_in_with_no_false_warning(db, name):
    gm = new_gm()
    files = sample(name)
    assert set(re.findall("“(.*?)”, which is not here", send(gm, files).text)) <= {"letter.pdf"}
    bring(gm, files)
    assert export(gm) == files
    assert bring(gm, export(gm)) == []


@pytest.mark.parametrize(
    ("name", "path", "shown", "not_shown"),
    [
        ("long-note", "Index.md", ['class="link"'], []),
        ("callout-options", "Inn.md", ['callout-title">The Eel Pot'], ["[!", "tunnel"]),
        ("html-and-marks", "Guard.md", ["Pike<br>", ">Yard</a>", "<mark>", "footnote", "checked"], ["&lt;"]),
        ("headings-embeds", "Trip.md", ["Keep › Well", "#at-gate", "Dry.", 'width="300"'], ["Oak."]),
        ("secret-spellings", "Mayor.md", ["Kind.", "Tall."], ["ferry", "guild", "swim", "twin"]),
        ("export-links", "Start Here/Start.md", [">towns</a>", ">rivers</a>", ">Who</a>"], ["status"]),
    ],
)
def test_a_player_reads_a_sample_as_obsidian_draws_it(table, name, path, shown, not_shown):
    html = read(table.player, shared(table, sample(name))[path])
    assert [words for words in shown if words not in html] == []
    assert [words for words in not_shown if words in html] == []


def test_links_to_notes_of_one_title_each_open_their_own_here_and_in_a_players_export(table):
    notes = shared(table, sample("same-title"))
    html = read(table.player, notes["Road.md"])
    assert f'{notes["South/Mill.md"].key}/">south mill' in html
    assert f'{notes["North/Mill.md"].key}/">north mill' in html
    files = export(table.player)
    assert set(files) == {"Mill.md", "Mill 2.md", "Road.md"}
    south = re.search(r"\[\[([^|\]]*)\|south", files["Road.md"].decode())[1]
    assert b"The south one" in files[f"{south}.md"]


def test_front_matter_gives_a_cover_that_only_the_notes_readers_get(table):
    bring(table.gm, sample("cover"))
    notes = notes_of(table.gm)
    table.gm.do(change_note, key=notes["Oda"].key, audience="table")
    keys = dict(Original.objects.values_list("path", "picture"))
    assert notes["Brin"].cover == keys["art/brin.png"]
    assert keys["art/oda.png"] in table.player.get("note", notes["Oda"]).text
    assert table.player.get("picture", keys["art/oda.png"]).status_code == 200
    assert table.player.get("picture", keys["art/brin.png"]).status_code == 404


@pytest.mark.parametrize(
    "value", ["a b.png", '"a b.png"', "[[a b.png]]", "'![[a b.png|300]]'", "![[a b.png]]", "\n  - a b.png"]
)
def test_a_cover_is_read_however_it_is_written(value):
    assert read_front(f"---\nplot: Act 1: {{{{x}}}}\nBanner: {value}\n---").covers == ["a b.png"]


def test_any_vault_comes_out_byte_for_byte(db):
    luck = random.Random(25)
    lines = [
        *(
            "---",
            "title: Été: a",
            "tags: [a, '#b']",
            "aliases:\n  - x",
            "image: p.png",
            "",
            "  ",
            "a \t",
            "\0\x1b\x0c",
        ),
        *(
            "e\u0301 😀",
            "%% x",
            "> [!secret]",
            "```",
            "[[n1#h|w]]",
            "![[p.png]]",
            "![](picture:0123456789ab)",
        ),
    ]
    files = {"art/p.png": drawn(), "unused.jpg": drawn(kind="JPEG"), "bad.png": b"no", "Old.md": b"caf\xe9"}
    for number in range(80):
        text = "\n".join(["---"] * (number % 2) + luck.choices(lines, k=luck.randrange(12)))
        text = text.replace("\n", luck.choice(["\n", "\r\n", "\r"]))
        folder = luck.choice(["", "A/", "Cafe\u0301/B c/"])
        path = f"{folder}n{number}{luck.choice(['.md', ' .MD', '.markdown'])}"
        files[path] = text.encode(luck.choice(["utf-8", "utf-8-sig", "utf-16"]))
    gm = new_gm()
    bring(gm, files)
    assert export(gm) == files
    assert export(zips.imported(gm, zips.exported(gm))) == files
    assert bring(gm, files) == []
    assert not any(re.search("[\0\x1b\r]", each.text) for each in notes_of(gm).values())


def test_the_preview_names_what_is_left_out_or_leads_nowhere_and_saves_nothing(table):
    files = {
        "Coast/Gull Point.md": "---\naliases: The Light\n---\n[[Folk/Pell#Debts]] [[Nowhere]] ![[gone.jpg]]",
        "Coast/Folk/Pell.md": "[Up](../Gull%20Point.md) [[The Light]] [[Wren]] [[rules.pdf]] ![[bad.png]]",
        "Coast/bad.png": b"no",
        "Coast/rules.pdf": b"%PDF",
        "Coast/../up.md": "",
        "Coast/.obsidian/app.md": "",
        "__MACOSX/Coast/._Pell.md": b"\0",
    }
    preview = unescape(send(table.gm, files).text)
    assert re.search(r"Found\s+2 notes and 1 picture", preview)
    assert re.findall("“(.*?)”, which is not here", preview) == ["gone.jpg", "Nowhere"]
    assert [name for name in ("bad.png:", "rules.pdf:", "up.md:") if name not in preview] == []
    assert "app.md" not in preview
    assert "<li>Folk/Pell.md" in preview
    assert not notes_of(table.gm)
    assert not table.campaign.pictures.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.md": "", "b.png": b"\0" * 25_000_000}, "swell"),
        ({"a.txt": ""}, "no Markdown"),
        ({"a.md": "", "Tome.md": "x" * 1_000_001}, "Tome.md: "),
    ],
    ids=["bomb", "empty", "long"],
)
def test_a_bad_zip_is_refused_beside_the_field(table, files, cause):
    refusal = send(table.gm, files, confirm="yes").json()
    assert cause in refusal["detail"]
    assert refusal["field"] == "vault"
    assert not notes_of(table.gm)


def test_an_import_that_fails_late_leaves_nothing_behind(table, monkeypatch):
    files = {"A.md": "[[B]] ![[a.png]]", "a.png": drawn()}
    monkeypatch.setattr(pictures, "MAX_CAMPAIGN_BYTES", len(drawn()) + 40)
    assert "imported files" in send(table.gm, files, confirm="yes").json()["detail"]
    assert not notes_of(table.gm)
    assert not table.campaign.pictures.exists()
    assert not table.campaign.links.exists()
    assert not Original.objects.exists()
    assert Campaign.objects.count() == 1


def test_notes_made_here_export_with_links_to_files_and_import_as_the_same_notes(table):
    key = pictures.add_picture(table.gm.seat, drawn()).key
    note(table.gm, "a/b: c?", "## Noon", tags=["Two words", "#1", "no"], aliases=["Été, or not"])
    inn = note(table.gm, "Inn")
    note(table.gm, "Quay", f"![Map](picture:{key}) [[a/b: c?#Noon|x]] [[Été, or not]] [[Inn]] [[Wren]]")
    note(table.player, "Quay", "---\nNo front matter\n---")
    table.gm.do(change_note, key=inn.key, title="Tavern")
    files = export(table.gm)
    assert set(files) == {"a-b- c-.md", "Tavern.md", "Quay.md", "Quay 2.md", f"pictures/{key}.webp"}
    links = "[[a-b- c-#Noon|x]] [[a-b- c-|Été, or not]] [[Tavern]] [[Wren]]"
    assert files["Quay.md"].decode() == f"![Map](pictures/{key}.webp) {links}\n"
    assert bring(table.gm, files) == []
    there = new_gm()
    bring(there, files)
    fields = ("title", "tags", "aliases")
    here, arrived = (
        list(each.seat.campaign.notes.order_by("pk").values(*fields)) for each in (table.gm, there)
    )
    assert arrived == here
    assert export(there) == files


def test_an_edited_note_keeps_its_path_its_line_endings_and_the_rest_of_its_front_matter(table):
    page = "\ufeff---\r\n# mine\r\nTags:\r\n  - a\r\nhp:   7\r\n---\r\nCafe\u0301 \r\n[[Inn]] Old\r\n"
    inn = note(table.gm, "Inn")
    bring(table.gm, {"A/Mill.md": page, "B/Road.md": "[[Mill]]"})
    mill = notes_of(table.gm)["Mill"]
    table.gm.do(change_note, key=mill.key, title="Ruin", tags=["b"], body=mill.text.replace("Old", "New"))
    table.gm.do(change_note, key=inn.key, title="Tavern")
    note(table.gm, "Log", "[[Ruin]]")
    files = export(table.gm)
    front = "\ufeff---\r\n# mine\r\nTags:\r\n- b\r\nhp:   7\r\ntitle: Ruin\r\n---\r\n"
    assert files["A/Mill.md"].decode() == f"{front}Cafe\u0301 \r\n[[Tavern]] New\r\n"
    assert files["B/Road.md"] == b"[[Mill]]"
    assert files["Log.md"] == b"[[A/Mill|Ruin]]\n"
    assert bring(table.gm, files) == []


def test_front_matter_that_a_gm_types_sets_only_the_fields_that_it_changes(table):
    mill = note(table.gm, "New", "---\ntitle: Mill\ntags: a\n---", tags=["own"])
    assert (mill.title, mill.tags) == ("Mill", ["a", "own"])
    table.gm.do(change_note, key=mill.key, title="Ruin")
    mill = table.gm.do(change_note, key=mill.key, body="---\ntitle: Mill\ntags: b\nalias: c\n---")
    assert (mill.title, mill.tags, mill.aliases) == ("Ruin", ["b", "own"], ["c"])


def test_only_a_gm_can_show_a_picture_by_its_name_and_only_outside_secrets(table):
    bring(table.gm, {"A.md": "", "art/map.png": drawn()})
    for _ in range(2):
        pictures.clear_unused(table.campaign, -pictures.KEPT_UNUSED)
    key = table.campaign.pictures.get().key
    journal = note(table.player, "Log", "![[map.png]]", "table")
    table.gm.do(change_note, key=journal.key, body="![[map.png]]\nMore")
    quay = note(table.gm, "Quay", "%% ![[map.png]] %%", "table")
    assert key in table.gm.get("note", quay).text
    assert table.player.get("picture", key).status_code == 404
    table.gm.do(change_note, key=quay.key, body="![[map.png]]")
    assert table.player.get("picture", key).status_code == 200
    table.gm.do(change_note, key=quay.key, body="Gone")
    assert table.player.get("picture", key).status_code == 404
    table.gm.do(change_note, key=journal.key, body="![[art/map.png]]")
    assert table.player.get("picture", key).status_code == 200


def test_a_player_exports_only_what_they_may_read_under_its_present_names(table):
    shown, secret = (pictures.add_picture(table.gm.seat, drawn()).key for _ in range(2))
    note(table.gm, "Plot")
    old = note(table.gm, "Inn", "", "table")
    text = f"[[Inn]] [[Plot|fog]] ![](picture:{shown})\n\n> [!secret]\n> ![](picture:{secret})"
    note(table.gm, "Quay", text, "table")
    table.gm.do(change_note, key=old.key, title="Tavern")
    files = export(table.player)
    assert set(files) == {"Quay.md", "Tavern.md", f"pictures/{shown}.webp"}
    assert files["Quay.md"].decode() == f"[[Tavern]] fog ![](pictures/{shown}.webp)\n"


def stored_files():
    return b"".join(each.path.encode() + bytes_of(each) for each in Original.objects.all())


def test_a_leaving_gms_imported_words_stay_only_where_they_stand(table):
    bring(table.gm, {"Kept.md": "Stays\nCut since", "Gone.md": "Removed since"})
    notes = notes_of(table.gm)
    table.gm.do(change_note, key=notes["Kept"].key, body="Stays")
    table.gm.do(remove_note, key=notes["Gone"].key)
    erase_writing(table.gm.seat)
    assert notes_of(table.gm)["Kept"].text == "Stays"
    assert notes["Kept"].versions.get().text == "Stays\n…"
    assert not table.campaign.notes.filter(text__contains="since").exists()
    assert stored_files() == "Kept.mdStays\n…".encode()


def test_struck_words_leave_the_file_too_and_the_same_file_does_not_bring_them_back(table):
    bring(table.gm, {"A.md": "Stays"})
    bring(table.gm, {"A.md": "Stays\nRegretted"})
    table.gm.do(strike_words, seq=table.campaign.entries.get(kind="note.edit").seq)
    assert b"Regretted" not in stored_files()
    assert bring(table.gm, {"A.md": "Stays\nRegretted"}) == []


def test_the_api_imports_and_exports_a_vault_and_gives_each_readers_own_path(table, api):
    def post(member):
        caller = api(member)
        zipped = pack({"Plots/Mayor.md": "Kind.", "B.md": "", "rules.pdf": ""})
        return caller.client.post(caller.url(f"campaigns/{table.key}/vault"), zipped, "application/zip")

    assert post(table.player).status_code == 403
    reply = post(table.gm).json()
    assert reply["notes"] == 2
    assert [each["path"] for each in reply["left_out"]] == ["rules.pdf"]
    mayor = table.gm.do(change_note, key=notes_of(table.gm)["Mayor"].key, audience="table")
    for member, path in ((table.gm, "Plots/Mayor.md"), (table.player, "Mayor.md")):
        assert api(member).note(mayor)["path"] == path
        assert path in unpack(api(member).get(f"campaigns/{table.key}/vault.zip").getvalue())
