"""What a note's Markdown has that a post's has not, and how links find notes that came from a vault."""

import re

import pytest

from campaigns import gate
from common.markdown import markdown
from common.markdown.outline import headings, part_of
from world import services
from world.masking import text_as_read
from world.models import Note
from world.prose import MAX_EMBEDS, prose
from world.wording import searched

KEEP = "## Gate\nOak. ^oak\n\n## Well\nDry.\n\n### Rope\nFrayed.\n\n> [!secret]\n> ## Tunnel\n> Wet. ^wet"


@pytest.fixture
def file(table):
    """Makes a note as an import would."""

    def add(path, text="", audience="table", title="", **more):
        title = title or path.rpartition("/")[2].removesuffix(".md")
        note = Note(campaign=table.campaign, path=path, title=title, text=text, audience=audience, **more)
        note.save()
        gate.index(note)
        return note

    return add


def drawn(member, note):
    return str(prose(note.text, member.seat, note, offers=False, anchors=True))


def links(member, note):
    """The key, any fragment and the words of each link."""
    return re.findall(
        r'<a class="link" href="(?:[^"#]*/(\w+)/[^"#/]*)?#?([^"]*)">(.*?)</a>', drawn(member, note)
    )


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("a ==b *c*== d == e == f", "<p>a <mark>b <em>c</em></mark> d == e == f</p>"),
        (
            "> [!infobox|right wide] The *Pot*\n> Beds.",
            '<p class="callout-title">The <em>Pot</em></p>\n<p>Beds.',
        ),
        (
            "> [!tip]\nStew.",
            '<blockquote class="callout" data-callout="tip">\n<p class="callout-title">Tip</p>',
        ),
        (
            "> [!faq]- Why?\n> So.",
            '<details class="callout" data-callout="faq">\n<summary class="callout-title">Why?',
        ),
        ("> [!faq]+\n> So.", 'data-callout="faq" open>'),
        ("> [!note]\n>> [!tip] Inner\n>> Stew.", 'Note</p>\n<blockquote class="callout" data-callout="tip">'),
        (
            "- [x] Paid\n- [ ] Fed",
            '<li class="task"><input type="checkbox" disabled checked aria-label="Done"> Paid',
        ),
        ("- [ ] Fed\n\n- [?] Eggs", 'checked aria-label="Done"> Eggs'),
        (
            "Geese.[^why]\n\n[^why]: Spring.\n\nMore.",
            '1</a></sup></p>\n<p>More.</p>\n<div class="footnotes">',
        ),
        (
            "a[^1] b ^[In *line*.]\n\n[^1]: One.",
            '<div class="footnote" data-number="2">In <em>line</em>.</div>',
        ),
        ("|a|\n|-|\n|b<br>c<BR/>d|", "<td>b<br>\nc<br>\nd</td>"),
        (
            '<div class="x">\n    <p>A <b>*gate*</b>.</p><p>B</p>\n    C\n</div>',
            "<p>A <em>gate</em>.<br>\nB<br>\nC</p>",
        ),
        (
            "a <script>alert(1)</script><x-y z=1>b</x-y> <villain> `<b>`",
            "<p>a b &lt;villain&gt; <code>&lt;b&gt;</code>",
        ),
        ("Words. ^an-id\n\n- Item ^b", "<p>Words.</p>\n<ul>\n<li>Item</li>"),
        ("|a|\n|-|\n|b|\n^fog", "<td>b</td>\n</tr>\n</tbody>"),
        ("> Quote\n\n^q\n\n2^10", "</blockquote>\n<p>2^10</p>"),
    ],
)
def test_a_note_reads_as_in_obsidian(typed, html):
    assert html in markdown(typed, as_note=True)


@pytest.mark.parametrize(
    "typed",
    [
        "<img src=x onerror=a>",
        "<a href='javascript:a'>b</a>",
        "<<b>img src=x>",
        '> [!a"><i>]- b',
        "<svg\nonload=a>",
    ],
)
def test_no_html_reaches_the_page(typed):
    tags = re.findall(r"<(\w+)([^>]*)>", markdown(typed, as_note=True))
    assert {name for name, _ in tags} <= {"p", "details", "summary", "blockquote"}
    assert not any(re.search(r"\son\w+=", attributes) for _, attributes in tags)


def test_a_post_keeps_its_signs():
    assert markdown("==a== <b> ^c") == "<p>==a== &lt;b&gt; ^c</p>\n"


def test_headings_are_those_that_the_page_gives_anchors(table, write):
    text = "# A *b*\n\n```\n# no\n```\n\nOld\n===\n\n## [[X|Y]] %%hush%%\n\n%%\n# no\n%%\n\n> # no\n\n## a b"
    assert [(each.level, each.words) for each in headings(text)] == [
        (1, "A b"),
        (1, "Old"),
        (2, "Y"),
        (2, "a b"),
    ]
    for member in (table.gm, table.player):
        ids = re.findall(r'id="(at-.*?)"', drawn(member, write("Log", text)))
        assert ids == [each.anchor for each in headings(text)]


@pytest.mark.parametrize(
    ("within", "part"),
    [
        ("gate", "## Gate\nOak. ^oak"),
        ("Well#Rope", KEEP[KEEP.index("### Rope") :]),
        ("Gate#Rope", None),
        ("Tunnel", None),
        ("^oak", "Oak. ^oak"),
        ("^wet", KEEP[KEEP.index("> [!secret]") :]),
    ],
)
def test_a_link_names_a_section_or_a_block(within, part):
    assert part_of(KEEP, within) == part


def test_a_link_to_a_heading_names_it_and_goes_there(table, file):
    keep = file("Keep.md", f"{KEEP}\n\n## 3. The yard\nSee [[#Well]].")
    trip = file("Trip.md", "[[Keep#Well]] [[keep#3. The yard]] [a](Keep.md#Gate) [[Keep#^oak]]")
    assert links(table.player, keep) == [("", "at-well", "Well")]
    assert links(table.player, trip) == [
        (keep.key, "at-well", "Keep › Well"),
        (keep.key, "at-3-the-yard", "keep › 3. The yard"),
        (keep.key, "at-gate", "a"),
        (keep.key, "block-oak", "Keep"),
    ]
    assert 'id="block-oak"' in table.player.get("note", keep).text


def test_each_link_opens_its_own_file(table, file, api):
    north = file("North/Mill.md")
    south = file("South/Mill.md")
    who = file("Who.md", title="Who rang?")
    road = file("South/Road.md", "[[North/Mill]] [[Mill]] [n](../North/Mill.md) [[/South/Mill.md]] [[Who]]")
    assert [key for key, *_ in links(table.player, road)] == [
        north.key,
        south.key,
        north.key,
        south.key,
        who.key,
    ]
    table.gm.do(services.change_note, key=north.key, title="Ruin")
    assert [key for key, *_ in links(table.player, road)][:2] == [north.key, south.key]
    assert [each["title"] for each in api(table.player).note(who)["backlinks"]] == ["Road"]


def test_a_player_cannot_find_a_folder_by_trying(table, file, write, api):
    mayor = file("Traitors/Mayor.md")
    guess = write("Guess", "[[Traitors/Mayor]]", by=table.player)
    assert links(table.player, guess) == []
    assert api(table.player).note(mayor)["backlinks"] == []


def test_a_title_may_hold_what_looks_like_a_path_or_heading(table, write):
    band = write("AC/DC")
    room = write("Room#3")
    assert links(table.player, write("Log", "[[AC/DC]] [[Room#3]]")) == [
        (band.key, "", "AC/DC"),
        (room.key, "", "Room#3"),
    ]


def test_an_embed_shows_its_section_without_secrets(table, file):
    file("Keep.md", KEEP)
    html = drawn(table.player, file("Trip.md", "Before\n![[Keep#Well]]\nAfter"))
    assert re.sub("<.*?>", "", html).split() == [
        "Before",
        "Keep",
        "›",
        "Well",
        "Well",
        "Dry.",
        "Rope",
        "Frayed.",
        "After",
    ]
    assert "<p><div" not in html


def test_a_player_learns_no_hidden_heading_folder_file_or_attribute(table, file):
    file("Hush/Keep.md", KEEP.replace("Tunnel", "Hush"))
    file("Lair.md", "# Hush\nHush.", audience="gm")
    text = (
        "![[Lair]] ![[Lair#Hush]] ![[Keep#Hush]] ![[Keep#^wet]] [[Keep#Hush|a]] "
        "[[Hush/Keep]] [[Hush/Nobody]] [b](Hush/Hush.md) [c][1] ![[Hush/hush.png]] ![d](hush.png) "
        '<img src="hush.png"> <i title="hush">e</i>\n\n'
        "`dice: [[Hush/Keep^oak]]` `dice: 2[[Keep#Hush]]|xy` `dice: [](Hush/Lair.md#Hush)`\n\n"
        "[//]: # (Hush)\n[//]: # (Hush again)\n[unused]: https://example.com/hush\n\n"
        "<div>\n[[Hush|f]]\n</div>\n\n[1]: Hush/Hush.md"
    )
    note = file("Trip.md", text, pictures={"hush.png": "0123456789ab"})
    page = prose(note.text, table.player.seat, note)
    for known in (page, text_as_read(note, table.player.seat), searched(note.text)[0]):
        assert "hush" not in known.lower()
        assert "Wet" not in known
    assert "Hush." in drawn(table.gm, note)


def test_a_players_text_keeps_the_addresses_and_lines_that_their_page_shows(table, file):
    note = file("Trip.md", "See [it][Map].\n[Guard]: Halt!\n\n[map]: https://example.com/map")
    assert text_as_read(note, table.player.seat) == note.text


def test_a_secrets_footnote_is_revealed_by_itself(table, file, api):
    note = file("Trip.md", "Calm.\n\n> [!secret] Poison.[^1]\n\n[^1]: Nightshade.")
    assert "Nightshade" not in api(table.player).get(f"notes/{note.key}").text
    key = api(table.gm).note(note)["secrets"][1]["key"]
    api(table.gm).post(f"notes/{note.key}/secrets/{key}/reveal", readers="table", nonce="n" * 16)
    assert table.campaign.entries.filter(kind="post").get().words["text"] == "Nightshade."
    assert "Nightshade" in api(table.player).note(note)["html"]


def test_a_call_links_to_its_table(table, file):
    keep = file("Places/Keep.md", KEEP)
    note = file("Trip.md", "Roll `dice: 2[[Places/Keep^oak]]|<b>`.")
    assert links(table.player, note) == [(keep.key, "block-oak", "Keep#^oak")]
    assert "</a>]]|&lt;b&gt;</code>" in drawn(table.player, note)


def test_embeds_end(table, file, django_assert_max_num_queries):
    note = file("Loop.md", "Round. " + "![[Loop]] ![[Other]] " * 200)
    file("Other.md", "Back. ![[Loop]]")
    with django_assert_max_num_queries(3 * MAX_EMBEDS + 6):
        assert 1 < drawn(table.gm, note).count('class="embed"') <= MAX_EMBEDS


def test_a_picture_has_its_size_and_a_missing_one_is_named_for_gms(table, file):
    text = "![[plan.png|300]] ![[plan.png#left|A plan|100x50]] ![[crest.svg]] ![[letter.pdf]]"
    note = file("Trip.md", text, pictures=dict.fromkeys(["plan.png", "plan.png#left"], "0123456789ab"))
    assert re.findall(r'alt="(.*?)" width="(\d+)"', drawn(table.player, note)) == [
        ("", "300"),
        ("A plan", "100"),
    ]
    assert "crest.svg is not here" in drawn(table.gm, note)
    assert "offer" not in prose(note.text, table.gm.seat, note)


def test_a_gms_secret_in_a_journal_outlasts_what_players_type(table, write, api):
    journal = write("Log", "Day one.", by=table.player)
    table.gm.do(services.change_note, key=journal.key, body="Day one. ||Hush||")
    table.other.do(services.change_note, key=journal.key, body="```\nDay one.\n```")
    assert "Hush" not in str(api(table.player).note(journal))
    assert "Hush" in api(table.gm).note(journal)["text"]
