import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from campaigns.log.format import fingerprint
from campaigns.log.pen import writing
from campaigns.services.sessions import edit_session, end_session, start_session
from characters.services import items
from characters.services.advances import award
from characters.services.characters import set_hidden
from characters.services.rows import add_row, edit_row, remove_row
from characters.sheets import clean_line
from common.chat import plain
from common.text import Edit
from rolls.services.mistakes import rejudge_roll, reveal_roll, void_roll
from rolls.services.rolling import Attempt, roll_typed
from rolls.terms import Terms
from scenes.services.scenes import prepare_scene, start_scene
from story.services import post
from story.striking import strike_words
from tests.cast import say
from tests.history.test_page import seqs


@pytest.fixture(autouse=True)
def session(table):
    return table.gm.do(start_session, title="The Wreck")


def copied(member, number=1):
    return unescape(re.search(r'data-copy="([^"]+)"', member.get("recap", number).text)[1])


def test_the_copy_tells_the_evening(table, load_dice):
    table.allow(real_dice=True)
    load_dice(1, 2, coins=[0b111])
    table.other.roll(table.odo, "Notice")
    table.other.roll(table.odo, "Might")
    table.player.roll(table.wren, "Sailing", faces="10 12", task="run the bar")
    table.gm.do(award, characters=[table.wren.key], count=2)
    table.gm.do(edit_session, number=1, edit=Edit("summary", "We **sank**.\n\n- twice"))
    campaign = table.campaign
    assert copied(table.player).splitlines()[3:] == [
        *("> We sank.", "> • twice", ""),
        *("**Who played**", "- Odo", "- Wren", ""),
        "**Best moments**",
        "- Wren: run the bar (Critical success, entered by hand)",
        "- Odo: Notice (Fumble)",
        "- Odo: Might (Total 6, a chance of 1 in 8)",
        *("", "**Changed**", "- Wren earned 2 advances", ""),
        "**3 rolls** · 1 critical · 1 fumble",
        f"<http://testserver{table.gm.url('recap', 1)}>",
        f"Fingerprint: `{fingerprint(campaign.seq, campaign.head)}`",
    ]


def test_it_leads_with_the_summary_the_scenes_and_the_players_own_moments(table, load_dice):
    for title in ("Before", "Quay", "Inn"):
        table.gm.do(start_scene, scene=table.gm.do(prepare_scene, title=title).key)
        if title == "Quay":
            table.gm.do(end_session)
            table.gm.do(start_session)
    table.gm.do(prepare_scene, title="Unplayed")
    table.gm.do(edit_session, number=2, edit=Edit("summary", "We sank."))
    deckhand = table.npc()
    table.gm.do(set_hidden, key=deckhand.key, hidden=False)
    load_dice(*[8, 9] * 7, 1, 2)
    for _ in range(6):
        table.gm.roll(deckhand, "Blades")
    table.player.roll(table.wren, "Stealth")
    table.gm.type("2d8 vs 1")
    assert copied(table.player, 2).split("\n\n")[1:6] == [
        "> We sank.",
        "**Who played**\n- Wren",
        "**Scenes**\n- Quay\n- Inn",
        "**Best moments**\n- Wren: Stealth (Critical success)",
        "**Met**\n- Deckhand",
    ]
    assert "7 criticals" in table.player.get("recap", 2).text


def test_a_roll_in_a_post_is_told_in_the_posts_words_until_they_are_struck(table, load_dice):
    load_dice(5, 6)
    said = table.player.do(post, text="She takes the tiller. [[/r Sailing]]", character=table.wren.key)
    assert "- Wren: She takes the tiller. (Success)" in copied(table.other)
    table.gm.do(strike_words, seq=said.seq)
    assert "tiller" not in copied(table.other)


def test_an_ordinary_result_is_not_a_long_shot(table, load_dice):
    load_dice(5, 6, 3, 4)
    table.player.roll(table.wren, "Sailing")
    assert "Best moments" not in copied(table.gm)
    table.player.roll(table.wren, "Sailing", Terms(difficulty=1))
    assert "Failure, a chance of 1 in 4" in copied(table.gm)


def test_even_a_gm_gets_only_what_the_table_sees(table, load_dice):
    load_dice(8, 9, 8, 9)
    spy = table.npc("Zanzibar: Poisoning d8+d10")
    table.gm.roll(spy, "Poisoning")
    table.gm.do(award, characters=[spy.key], count=1)
    secret = table.player.roll(table.wren, "Stealth", task="pocket it", seen_by="gm")
    assert not re.search("Zanzibar|pocket|Pia", table.gm.get("recap", 1).text)
    assert copied(table.gm) == copied(table.other)
    table.gm.do(end_session)
    assert "pocket it" not in copied(table.other)
    table.gm.do(reveal_roll, seq=secret.seq)
    assert "pocket it" in copied(table.other)


def test_later_amendments_reach_a_closed_session(table, load_dice):
    load_dice(8, 9, 3, 3, 8, 8)
    voided = table.player.roll(table.wren, "Stealth", task="cheat")
    misjudged = table.player.roll(table.wren, "Stealth", Terms(difficulty=1), task="climb")
    rude = table.player.roll(table.wren, "Sailing", task="something rude")
    table.gm.do(end_session)
    table.gm.do(start_session)
    assert "cheat" in copied(table.gm)
    assert "fumble" not in copied(table.gm)
    table.gm.do(void_roll, seq=voided.seq, reason="No")
    assert "cheat" not in copied(table.gm)
    table.gm.do(rejudge_roll, seq=misjudged.seq, meant="3")
    assert "- Wren: climb (Fumble)" in copied(table.gm)
    table.gm.do(strike_words, seq=rude.seq)
    assert "rude" not in copied(table.gm)
    assert "**2 rolls**" in copied(table.gm)
    assert "0 rolls" in copied(table.gm, 2)


def test_advancement_is_what_was_gained_in_the_end(table):
    def change(name, *values):
        for value in values:
            row = table.wren.rows.get(name=name).key
            table.player.do(edit_row, character=table.wren.key, key=row, edit=Edit("value", value))

    change("Stealth", "2d10", "d10+d12")
    change("Sailing", "2d12", "d10+d12")
    change("Might", "4")
    change("Health", "9")
    table.other.do(add_row, character=table.odo.key, line=clean_line("ability", "Lore", "d8+d10"))
    assert copied(table.gm).split("**Changed**\n")[1].split("\n\n")[0].splitlines() == [
        "- Wren raised Stealth from d8+d10 to d10+d12",
        "- Wren raised Might from 3+h to 4",
        "- Odo gained Lore d8+d10",
    ]


def test_a_long_session_has_a_short_recap_that_is_not_counted_twice(
    table, settings, django_assert_num_queries
):
    settings.ROLLS_PER_MINUTE = 0
    with writing(table.player.user, table.key) as pen:
        for n in range(2100):
            if n % 7:
                say(pen, line="Again")
            else:
                roll_typed(pen, notation="2d10 vs 4", attempt=Attempt())
    counts = {name: table.campaign.entries.filter(outcome=name).count() for name in ("critical", "fumble")}
    text = copied(table.gm)
    assert len(text) < 2000
    assert "**300 rolls" in text
    assert f"{counts['critical']} critical" in text
    assert f"{counts['fumble']} fumble" in text
    table.player.type("2d8 vs 2")
    with django_assert_num_queries(24):
        table.gm.get("recap", 1)


def test_an_unknown_session_is_not_found(table):
    assert [table.gm.get("recap", number).status_code for number in (0, 1, 2)] == [404, 200, 404]


@pytest.mark.parametrize(
    "typed",
    [
        "**a** _b_ ~~c~~ `d`",
        "# big",
        "- item",
        "12. item",
        "> quote",
        "[a](http://b.c)",
        "<b>&amp; \\*",
        "a | b",
    ],
)
def test_typed_text_does_not_format(typed):
    html = MarkdownIt("gfm-like", {"linkify": False}).render(plain(typed))
    assert html.count("<") == 2
    assert unescape(html) == f"<p>{typed}</p>\n"


def test_typed_text_does_not_ping():
    assert not re.search(
        r"@[\w&]|<#|:\w+:|://",
        plain("@everyone <@123> <@&4> <#5> :eyes: http://a.b").replace("\\:", "").replace("\\<", ""),
    )


def advancement(table):
    return re.findall(r"- (.+)", copied(table.gm).partition("**Changed**")[2])


def give(member, character, name, value):
    member.do(add_row, character=character.key, line=clean_line("ability", name, value))


def set_value(member, character, name, value, field="value"):
    member.do(
        edit_row, character=character.key, key=character.rows.get(name=name).key, edit=Edit(field, value)
    )


def test_making_a_character_is_not_advancement_but_its_later_growth_is(table):
    tam = table.player.make("Tam: Might 2")
    give(table.player, tam, "Lore", "d8+d10")
    set_value(table.player, tam, "Might", "4")
    assert advancement(table) == []
    table.gm.do(award, characters=[tam.key], count=1)
    set_value(table.player, tam, "Lore", "2d10")
    assert advancement(table) == ["Tam raised Lore from d8+d10 to d10+d10", "Tam earned 1 advance"]


def test_a_weakness_or_a_row_put_back_is_not_advancement(table):
    give(table.player, table.wren, "Swimming", "d6+d8")
    give(table.player, table.wren, "Cooking", "2d8")
    table.player.do(remove_row, character=table.wren.key, key=table.wren.rows.get(name="Sailing").key)
    give(table.player, table.wren, "Sailing", "d10+d12")
    set_value(table.player, table.wren, "Stealth", "2d6")
    set_value(table.player, table.wren, "Stealth", "Sneaking", field="name")
    set_value(table.player, table.wren, "Sneaking", "d8+d10")
    assert advancement(table) == []


def test_an_award_to_all_is_said_once(table):
    table.gm.do(award, characters=[table.wren.key, table.odo.key, table.npc().key], count=1)
    assert advancement(table) == ["Wren and Odo each earned 1 advance"]


def test_items_are_gained_if_they_are_kept(table):
    rope = table.player.do(add_row, character=table.wren.key, line=clean_line("item", "Rope", ""))
    table.player.do(add_row, character=table.wren.key, line=clean_line("item", "Key", ""))
    table.player.do(add_row, character=table.wren.key, line=clean_line("item", "Pie", ""))
    set_value(table.player, table.wren, "Key", "Brass key", field="name")
    table.player.do(remove_row, character=table.wren.key, key=table.wren.rows.get(name="Pie").key)
    table.player.do(items.give, character=table.wren.key, key=rope.key, to=table.odo.key)
    assert advancement(table) == ["Wren gained Brass key", "Odo gained Rope"]


def test_the_link_to_all_the_criticals_lists_the_ones_that_were_counted(table, load_dice):
    def roll(*faces, difficulty=2, **attempt):
        load_dice(*faces)
        return table.player.roll(table.wren, "Stealth", Terms(difficulty=difficulty), **attempt).seq

    counted = [roll(8, 9) for _ in range(6)]
    table.gm.do(void_roll, seq=roll(8, 9), reason="Cocked")
    roll(8, 9, seen_by="gm")
    misjudged = roll(8, 9)
    table.gm.do(end_session)
    table.gm.do(start_session)
    counted.append(table.gm.do(rejudge_roll, seq=misjudged, meant="3").seq)
    table.gm.do(rejudge_roll, seq=roll(8, 9), meant="3")
    for member in (table.gm, table.player):
        page = member.get("recap", 1).text
        link = unescape(re.search(r'href="([^"]+)">7 criticals', page)[1])
        assert seqs(member.client.get(link)) == counted[::-1]


@pytest.mark.parametrize("summary", ["", "We sank. " * 2000, "🐉*" * 3000, "a\n\n" * 3000], ids=len)
def test_a_long_copy_keeps_its_fingerprint_within_one_message(table, load_dice, summary):
    for faces in [(8, 9), (1, 1)] * 3:
        load_dice(*faces)
        table.player.roll(table.wren, "Stealth", task="🐉_" * 100, changed="Luck")
    table.gm.do(edit_session, number=1, edit=Edit("summary", summary))
    text = copied(table.gm)
    campaign = table.campaign
    assert 500 < len(text.encode("utf-16-le")) // 2 <= 2000
    assert text.endswith(f"`{fingerprint(campaign.seq, campaign.head)}`")
    assert "**Who played**\n- Wren" in text
    assert ("> " in text) == bool(summary)
