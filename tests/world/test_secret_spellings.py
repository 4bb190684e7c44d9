"""Each way to write a secret, and what is left when it is cut, respelt, struck or escaped."""

import random
import re
import time

import pytest
from bs4 import BeautifulSoup

from common.markdown import bare, markdown
from common.secret_blocks import (
    LABEL,
    as_quotes,
    disarmed,
    eraser,
    has_secret,
    keeping_secrets,
    labelled,
    without_secrets,
)

CASES = [
    ("a %%hush%% b", "a b"),
    ("a %% hush\n\n# hush\n%% b", "a b"),
    ("a <!-- hush -->.", "a."),
    ("a %% hush", "a"),
    ("- a\n%% hush %%\n- b", "- a\n- b"),
    ("- a\n- %% hush %%\n- b", "- a\n- b"),
    ("a\n\n%% hush %%\n\nb", "a\n\nb"),
    ("a ||hush|| %%hush%%", "a"),
    ("||hush|| a", "a"),
    ("a ||hush. || b", "a b"),
    ("|| hush || a", "a"),
    ("a || b ||*hush*||", "a || b"),
    ("| a | b |\n|-|-|\n| a ||hush|| | b %% hush | hush %% |", "| a | b |\n|-|-|\n| a | b |"),
    (
        'a\n\n<section class="secret" id="secret-1">\nhush\n\n<section>hush</section>hush\n</section>\n\nb',
        "a\n\nb",
    ),
    ("a <span class='big GM-only'>hush</span> b", "a b"),
    ("a\n\n<DIV CLASS=secret>hush", "a"),
    ('a <p hidden>hush</p> <b style="display: none">hush</b>', "a"),
    ("a\n\n```ad-secret\ntitle: hush\n\nhush\n```\n\nb", "a\n\nb"),
    ("a\n\n~~~~ad-secret\n~~~\nhush", "a"),
    (
        "````ad-note\n```ad-secret\nhush\n```\n````\n\n%%hush%%\n\n```\nb\n```",
        "````ad-note\n````\n\n```\nb\n```",
    ),
    ("---\nstatus: hush\ntags:\n  - hush\n---\n\na", "a"),
    ("a\n\n::: secret\nhush\n:::note\nhush\n:::\nhush\n:::\n\n:::note\nb\n:::", "a\n\n:::note\nb\n:::"),
    ("---\n---\na", "a"),
    ("> [!GM] hush\n\n> [!dm-notes]-\n> hush\n\n> [!secret|wide] hush\n\nb", "b"),
    ("%%\n> [!secret]\n> hush\n%%\n\na %%hush%%", "a"),
    ("%% hush\n\n> [!secret] hush %% hush\n> hush\n\nb", "b"),
    ("> [!secret] hush\n%% hush\n\nb", "b"),
    ("> [!secret] ```\n> ```\n\na %% hush %%", "a"),
    ("``a ` b`` %%hush%% `b`", "``a ` b`` `b`"),
    ("*a %%hush* hush%% b", "*a b"),
    ("*a %%hush* hush *hush%% b*", "*a b*"),
    ("%%hush[^1]%%\n\na[^2]\n\n[^1]: hush\n[^2]: b", "a[^2]\n\n[^2]: b"),
    ("a %%hush[^A]%%\n\n[^a]: hush[^b]\n\n    hush\n\n[^b]: hush", "a"),
    ("a[^1] %%hush[^1]%%\n\n[^1]: b", "a[^1]\n\n[^1]: b"),
]
OPEN = [
    "`%% a %%`\n\n```\n<!-- b -->\n\n||c||\n```",
    r"100\%\% sure",
    "|a||b||c|\n|-|-|-|-|-|",
    "| a || b || c |\n|-|-|-|-|-|",
    "a || b",
    "---\nA rule, and then another.\n---",
    "> [!dmg] 2d6\n\n<div class='read-aloud' title='a hidden door'>a</div>",
]


@pytest.mark.parametrize(("whole", "opened"), CASES)
def test_a_secret_leaves_no_trace_in_any_spelling(whole, opened):
    assert without_secrets(whole) == opened
    assert without_secrets(as_quotes(whole)) == opened


@pytest.mark.parametrize("text", OPEN)
def test_what_only_looks_like_a_secret_is_open(text):
    assert not has_secret(text)


@pytest.mark.parametrize(("whole", "opened"), CASES)
def test_a_gm_sees_each_secret_marked_as_one(whole, opened):
    html = markdown(labelled(whole), as_note=True)
    page = BeautifulSoup(html.replace(LABEL, "@"), "html.parser")
    assert page.text.count("hush") == whole.count("hush")
    for secret in page.select("span.secret, blockquote:has(> p:-soup-contains-own('@'))"):
        secret.extract()
    assert "hush" not in page.text


@pytest.mark.parametrize(("whole", "opened"), CASES)
def test_escaped_signs_hide_nothing_but_quotes(whole, opened):
    escaped = disarmed(whole)
    assert as_quotes(escaped) == escaped
    assert bare(markdown(escaped)).count("hush") >= bare(markdown(whole)).count("hush")


@pytest.mark.parametrize(("whole", "opened"), CASES)
def test_striking_one_line_opens_no_other(whole, opened):
    for line in filter(None, whole.split("\n")):
        assert "hush" not in without_secrets(eraser({line.strip()})(whole)), line


def test_respelling_or_a_players_edit_opens_no_secret():
    luck = random.Random(1)
    signs = ["%%", "<!--", "-->", "||", "\n", "\n", "\n\n", "> [!secret]", "> ", "- ", "# ", "`", "\n```\n"]
    signs += ['<p class="secret">', "</p>", "\n```ad-secret\n", " "]
    for _ in range(3000):
        typed = "".join(luck.choice([*signs, *[f"w{n}w"] * 4]) for n in range(14))
        hidden = set(re.findall(r"w\d+w", typed)) - set(re.findall(r"w\d+w", without_secrets(typed)))
        for stored in (as_quotes(typed), keeping_secrets(typed, "```\n<p>")):
            assert hidden.isdisjoint(re.findall(r"w\d+w", without_secrets(stored))), typed


@pytest.mark.parametrize(
    "unit", ["```a\n", "||a ", "<p ", "[!secret ", "` `` ", "<b hidden>", "%%a%% ", "~~~ ~"]
)
def test_finding_secrets_takes_time_in_step_with_the_text(unit):
    def seconds(length):
        text = unit * (length // len(unit))
        start = time.process_time()
        labelled(text)
        without_secrets(text)
        return time.process_time() - start

    assert seconds(160_000) < 32 * max(seconds(20_000), 0.002)
