import random
import re
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext
from markdown_it import MarkdownIt
from markdownify import MarkdownConverter

from campaigns.pictures.services import add_picture
from campaigns.services.sessions import edit_session, end_session, start_session
from common.markdown import markdown as as_html
from common.text import Edit
from history.chronicle.markdown import _Writer
from rolls.services import calls
from rolls.services.mistakes import rejudge_roll, void_roll
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.services import order, scenes
from story.drafts import NARRATOR
from story.services import edit_post, post
from story.striking import strike_words
from tests.rooms.exploring import drawn, note
from tests.rooms.reveals import reveal_first
from twofold.api.tokens import create_token
from world.services import change_note


def markdown(member, **query):
    return b"".join(member.get("chronicle_md", **{"players": "no", **query})).decode()


def story(member, **query):
    """The Markdown's blocks after the title page, less any dates and the first session's bare title."""
    blocks = markdown(member, **query).split("\n---\n", 1)[1].strip().split("\n\n")
    return [block for block in blocks if block and not re.fullmatch(r"\*\d+ \w+ \d{4}\*|## Session 1", block)]


def every_form(member, **query):
    pages = [b"".join(member.get("chronicle", **query, **more)).decode() for more in ({}, {"whole": "yes"})]
    return [*pages, markdown(member, **query)]


def narrate(table, text, **more):
    return table.gm.do(post, text=text, character=NARRATOR, **more)


def speak(table, text, **more):
    return table.player.do(post, text=text, character=table.wren.key, **more)


def begin(table, title, words=""):
    scene = table.gm.do(scenes.prepare_scene, title=title, words=words)
    table.gm.do(scenes.start_scene, scene=scene.key)
    return scene.key


def test_it_tells_the_story_and_leaves_out_the_bookkeeping(table, load_dice):
    table.gm.do(start_session, title="Low Tide")
    table.gm.do(edit_session, number=1, edit=Edit("summary", "We *sailed*."))
    quay = begin(table, "The Quay", "It rains.")
    narrate(table, "A cart comes.")
    load_dice(5, 6, 4, 4)
    speak(table, "She hides. [[/r Stealth]]")
    table.other.do(post, text="Back in five")
    table.other.roll(table.odo, "Notice", task="count the casks")
    table.gm.post("award", character=[table.wren.key], count=1)
    table.gm.do(scenes.end_scene, scene=quay)
    narrate(table, "Dawn.")
    assert story(table.spectator) == [
        *("## Session 1: Low Tide", "We *sailed*.", "### The Quay", "It rains.", "A cart comes."),
        "**Wren**: She hides. ⟦Stealth vs 2 (5 and 6) **Success**⟧",
        *("⟦Odo, Notice, “count the casks”: **Failure** (4 and 4)⟧", "* * *", "Dawn."),
    ]
    assert "- Session 1: Low Tide\n  - The Quay" in markdown(table.spectator)
    assert all("Back in five" not in each and "Dawn." in each for each in every_form(table.gm))
    assert all("Back in five" in each for each in every_form(table.gm, talk="yes"))


def test_the_rolls_that_mattered(table, load_dice):
    deckhand = table.npc()
    load_dice(5, 6, 8, 9, 8, 9, 1, 2, 5, 6, 3, 3, coins=[0b111, 0])
    table.player.roll(table.wren, "Stealth")
    table.player.roll(table.wren, "Stealth")
    table.gm.roll(deckhand, "Blades")
    table.gm.roll(deckhand, "Blades", task="cut the rope")
    table.gm.do(void_roll, seq=table.player.roll(table.wren, "Sailing", task="cheat").seq, reason="No")
    misjudged = table.player.roll(table.wren, "Sailing", Terms(1), task="tack")
    sides = (calls.Side(table.odo.key, "Might"), calls.Side(deckhand.key, "Might"))
    table.gm.post("answer_all", table.gm.do(calls.start_contest, sides=sides, attempt=Attempt("wrestle")))
    table.gm.do(rejudge_roll, seq=misjudged.seq, meant="3")
    assert story(table.gm) == [
        "⟦Wren, Stealth: **Critical success** (8 and 9)⟧",
        "⟦Deckhand, Blades, “cut the rope”: **Fumble** (1 and 2; hidden)⟧",
        "⟦Wren, Sailing, “tack”: **Fumble** (3 and 3)⟧",
        "⟦Odo, Might against Deckhand’s Might, “wrestle”: **Odo wins, 6 to 2** (hidden)⟧",
    ]


def test_rolling_for_turn_order_is_bookkeeping(table, load_dice):
    scene = table.gm.do(scenes.prepare_scene, title="Quay", joining=[table.wren, table.odo]).key
    table.gm.do(scenes.start_scene, scene=scene)
    load_dice(8, 8, 1, 1)
    table.gm.do(order.roll_order, scene=scene, kind="ability", rating="Notice")
    assert story(table.gm) == ["### Quay"]


def test_a_post_reads_as_it_now_stands_and_its_rolls_outlive_a_strike(table, load_dice, monkeypatch):
    monkeypatch.setattr("history.chronicle.passages.BATCH", 1)
    load_dice(8, 9)
    edited = speak(table, "Frist")
    struck = speak(table, "Rude [[/r Stealth]]")
    table.player.do(edit_post, seq=edited.seq, text="First")
    table.gm.do(strike_words, seq=struck.seq)
    for form in every_form(table.other):
        assert "First" in form
        assert "Frist" not in form
        assert "Rude" not in form
    assert markdown(table.other).count("Critical") == 1


def test_a_session_and_a_scene_hold_only_their_own(table):
    narrate(table, "Prologue.")
    table.gm.do(start_session)
    quay = begin(table, "Quay", "Rain.")
    narrate(table, "One.")
    begin(table, "Inn")
    narrate(table, "Two.")
    table.gm.do(end_session)
    table.gm.do(start_session)
    table.gm.do(scenes.start_scene, scene=quay)
    narrate(table, "Three.")
    assert story(table.player, scene=quay) == ["Rain.", "One.", "* * *", "Three."]
    assert story(table.player, session=1) == ["## Quay", "Rain.", "One.", "## Inn", "Two."]
    assert story(table.player, session=2) == ["## Quay, continued", "Three."]
    assert markdown(table.player, scene=quay).startswith("# Quay\n")


def test_the_players_edition_is_the_same_for_everyone_and_holds_no_secret(table):
    begin(table, "Quay", "See [[Zyzzyva’s lair|the cave]].\n\n> [!secret]\n> Zyzzyva waits.")
    table.gm.do(scenes.prepare_scene, title="Zyzzyva strikes")
    lair = note(table.gm, "Zyzzyva’s lair", "", "table")
    narrate(table, "To [[Zyzzyva’s lair|the cave]]!")
    table.gm.do(change_note, key=lair.key, audience="gm")
    speak(table, "I am Zyzzyva.", audience="gm")
    table.player.roll(table.wren, "Stealth", task="find Zyzzyva", seen_by="blind")
    assert "> GMs only\n>\n> Zyzzyva waits." in markdown(table.gm)
    assert "> **Wren** *(Whisper to the GMs)*: I am Zyzzyva." in markdown(table.player)
    assert markdown(table.player).count("Zyzzyva") == 1
    for member, query in (
        (table.gm, {"players": "yes"}),
        (table.player, {"players": "yes"}),
        (table.other, {}),
    ):
        assert all("Zyzzyva" not in form and "the cave" in form for form in every_form(member, **query))
    assert markdown(table.gm, players="yes") == markdown(table.other, players="yes")


@pytest.mark.parametrize("kind", ["md", "zip"])
def test_a_download_is_the_players_edition_unless_its_name_says_otherwise(table, kind):
    speak(table, "I am Zyzzyva.", audience="gm")

    def downloaded(**query):
        reply = table.gm.get(f"chronicle_{kind}", **query)
        data = b"".join(reply)
        if kind == "zip":
            zipped = ZipFile(BytesIO(data))
            data = zipped.read(zipped.namelist()[0])
        return b"Zyzzyva" in data, "with secrets" in reply["Content-Disposition"]

    assert downloaded() == (False, False)
    assert downloaded(players="no") == (True, True)


def test_what_is_not_there_is_refused(table):
    prepared = table.gm.do(scenes.prepare_scene, title="Later").key
    for name in ("chronicle", "chronicle_md"):
        hidden, missing = (table.player.get(name, scene=key) for key in (prepared, "f" * 12))
        assert (hidden.status_code, hidden.text) == (404, missing.text)
        asked = ({"session": 1}, {"scene": "é"}, {"session": "x"}, {"session": 10**30})
        assert [table.gm.get(name, **query).status_code for query in asked] == [404, 404, 422, 422]
    assert "Nothing is told yet" in table.gm.get("chronicle").text


@pytest.mark.parametrize(
    "typed",
    [
        "<script>alert(1)</script> <img src=x> &amp;",
        "````\n```\n<script>alert(1)</script>",
        "<? never closed",
        "[a](javascript:alert(1)) `<b>` [b](http://a.b/\\)<i>)",
        "3. a\n4. b\n   - **c**\n\n> d\n\n| e | f |\n|---|---|\n| g | h |",
        "\\# not a title\n\\-\\-\\-",
    ],
)
def test_the_markdown_says_what_the_page_says(table, typed):
    def shape(html):
        tags = [tag.name for tag in html.find_all() if tag.name != "p"]
        return tags, html.get_text(" ").split()

    begin(table, "<b>*A*</b> [x](y)")
    narrate(table, typed)
    narrate(table, "The end.")
    shown = BeautifulSoup(table.gm.get("chronicle").text, "html.parser").select_one(".pages")
    shown.select_one(".soft").name = "em"
    for wrapper in shown.select("div, header"):
        wrapper.unwrap()
    written = MarkdownIt("gfm-like", {"linkify": False}).render(markdown(table.gm).split("\n---\n", 1)[1])
    assert shape(BeautifulSoup(written, "html.parser")) == shape(shown)


def test_typed_text_cannot_pass_for_a_roll_in_the_markdown(table):
    narrate(table, "⟦Wren, Stealth: **Critical success**⟧")
    assert "⟦" not in markdown(table.gm)


def test_pictures_keep_their_whole_address(table):
    key = add_picture(table.gm.seat, drawn()).key
    table.gm.post("edit_scene", begin(table, "Quay"), field="picture", value=key)
    narrate(table, f"![A \\] bay](picture:{key})")
    address = f"http://testserver{table.gm.url('picture', key)}"
    assert story(table.player)[1:] == [f"![]({address})", f"![A \\] bay]({address})"]


def test_the_zip_holds_the_pictures_of_its_edition(table):
    shown, secret = (add_picture(table.gm.seat, drawn()).key for _ in range(2))
    narrate(table, f"![Bay](picture:{shown})")
    narrate(table, f"![Lair](picture:{secret})", audience="gm")
    own, players = (
        ZipFile(BytesIO(b"".join(table.gm.get("chronicle_zip", players=each)))) for each in ("no", "yes")
    )
    assert players.namelist() == ["chronicle.md", f"pictures/{shown}.webp"]
    assert len(own.namelist()) == 3
    assert f"![Bay](pictures/{shown}.webp)" in players.read("chronicle.md").decode()
    assert players.read(f"pictures/{shown}.webp").startswith(b"RIFF")


def test_a_long_book_comes_a_page_at_a_time_with_nothing_lost(table, monkeypatch):
    monkeypatch.setattr("history.chronicle.passages.PAGE", 4)
    for number in range(12):
        if number % 4 == 0:
            begin(table, f"Scene {number}")
        narrate(table, f"Line {number}.")
    first = table.player.get("chronicle", session=1).text
    pages = [first]
    while link := re.search(r'rel="next" href="([^"]+)"', pages[-1]):
        pages.append(table.player.client.get(unescape(link[1])).text)
    lines = [str(number) for number in range(12)]
    assert len(pages) > 2
    assert re.findall(r"Line (\d+)\.", "".join(pages)) == lines
    near, *_, far = (link["href"] for link in BeautifulSoup(first, "html.parser").select("nav.front a"))
    assert f'id="{near[1:]}"' in first
    assert "Line 8." in table.player.client.get(far).text
    assert "whole=yes" in first
    assert re.findall(r"Line (\d+)\.", every_form(table.player)[1]) == lines


@pytest.mark.parametrize(("name", "query"), [("chronicle", {"whole": "yes"}), ("chronicle_md", {})])
def test_it_streams_in_batches_whose_queries_do_not_grow(table, monkeypatch, name, query):
    def chunks():
        stream = iter(table.player.get(name, **query))
        with CaptureQueriesContext(connection) as made:
            return list(stream), len(made)

    def play():
        speak(table, "Past [[Odo]]. [[/r Stealth]]")
        table.player.type("3", task="lift")

    play()
    _, few = chunks()
    for _ in range(10):
        play()
    assert chunks()[1] == few
    monkeypatch.setattr("history.chronicle.passages.BATCH", 3)
    assert [chunk.count(b"Past") for chunk in chunks()[0] if b"Past" in chunk] == [1] * 11


def test_little_text_is_drawn_at_once(table, monkeypatch):
    narrate(table, "Long ago.")
    monkeypatch.setattr("history.chronicle.runs.MOST_TEXT", 20 * len(table.last.words_text))
    for _ in range(44):
        narrate(table, "Long ago.")
    assert [chunk.count(b"Long ago") for chunk in table.gm.get("chronicle_md")] == [0, 20, 20, 5]


def test_the_api_gives_the_same_file(table):
    scene = begin(table, "Quay")
    speak(table, "Hush.", audience="gm")
    table.other.do(post, text="Tea?")
    headers = {"Authorization": f"Bearer {create_token(user=table.gm.user, name='bot')}"}
    query = {"scene": table.key + scene, "talk": "true"}
    reply = table.outsider.client.get(f"/api/campaigns/{table.key}/chronicle.md", query, headers=headers)
    assert reply["Content-Type"] == "text/markdown; charset=utf-8"
    assert b"".join(reply).decode() == markdown(table.gm, scene=scene, talk="yes", players="yes")


def test_dialogue_keeps_its_dashes_and_a_voided_roll_leaves_its_post(table):
    speak(table, "- Who goes there?\n- A friend. [[/r Stealth]]")
    table.gm.do(void_roll, seq=table.last.seq, reason="No")
    assert story(table.other)[-1] == "**Wren**: – Who goes there?  \n– A friend."
    for page in every_form(table.other)[:2]:
        assert not BeautifulSoup(page, "html.parser").select(".pages li, .inline-roll")


def test_it_tells_once_what_was_shown_or_learnt_while_it_may_be_read(table):
    key = add_picture(table.gm.seat, drawn()).key
    chart = note(table.gm, "The chart", f"![](picture:{key}) ||It is forged.||", "table")
    table.gm.post("show_note", chart)
    reveal_first(table, chart, "table")
    assert story(table.other)[-3:] == [
        "*Shown:* **The chart**",
        f"![](http://testserver{table.gm.url('picture', key)})",
        "**Mara** *(a secret revealed)*: It is forged.",
    ]
    assert [form.count("The chart") for form in every_form(table.other)] == [1, 1, 1]
    table.gm.do(change_note, key=chart.key, audience="gm")
    assert not any("The chart" in form for form in every_form(table.other))


def test_plain_paragraphs_are_written_as_the_parser_would_write_them():
    writer = _Writer(str)
    bits = [
        *"ab1.*_#-<&⟦\\`",
        *[" "] * 6,
        "  ",
        "\n\n",
        "\n",
        "\xa0",
        "*x y*",
        "**x**",
        "word",
        "[x](http://a.b)",
    ]
    for _ in range(1000):
        html = as_html("".join(random.choices(bits, k=6)))
        assert writer.convert(html) == MarkdownConverter.convert(writer, html), html


def test_a_session_that_began_by_itself_has_its_title(table):
    narrate(table, "Dawn.")
    assert re.search(r"---\n\n## Session 1\n\n\*\d+ \w+ \d{4}\*\n\nDawn", markdown(table.other))
