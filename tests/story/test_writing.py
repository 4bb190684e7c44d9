import pyromark
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.live.listeners import Listener, read
from campaigns.live.sign_ins import SignIn
from campaigns.pictures.services import add_picture, clear_unused
from common.errors import Conflict, Forbidden, Refused, TooMany
from rolls.kinds import Said
from story.feed import pages
from story.posts import read_posts
from story.services import MAX_EDITS, edit_post, post
from table.find.finding import find
from table.views.live import as_item
from tests.archives.zips import exported, imported
from tests.rooms.exploring import drawn
from world.mentions import sources_of
from world.services import add_note, change_note


def feed(member):
    return "".join(drawn.item for drawn in pages.before(member.seat, 10**6)["entries"])


def readers(table, words):
    return [who for who in ("gm", "player", "other", "spectator") if words in feed(getattr(table, who))]


def test_a_post_is_markdown_under_its_characters_name(table):
    table.player.do(post, text="She *runs*.\n\nTo [[Odo]] <b>now</b>", character=table.wren.key)
    shown = feed(table.other)
    assert "<b>Wren</b>" in shown
    assert "<p>She <em>runs</em>.</p>" in shown
    assert " ooc" not in shown
    assert f'{table.odo.key}/">Odo</a> &lt;b&gt;now' in shown


def test_a_line_from_the_first_release_is_plain_and_out_of_character(table):
    table.player.do(lambda pen: pen.append(Said(), words={"text": "# 2 *<3* [[/r 1d6]]"}))
    assert "<p># 2 *&lt;3* [[/r 1d6]]</p>" in feed(table.other)
    assert "say ooc" in feed(table.other)


def test_who_may_speak_as_whom(table):
    for member, character in (
        (table.player, table.odo.key),
        (table.gm, table.odo.key),
        (table.player, "narrator"),
    ):
        with pytest.raises(Forbidden):
            member.do(post, text="Hello", character=character)
    with pytest.raises(Forbidden):
        table.spectator.do(post, text="Hello")
    assert table.gm.do(post, text="Night falls", character="narrator").facts.narration
    assert not table.player.do(post, text="/ooc Back soon", character=table.wren.key).character


def test_a_hidden_npc_speaks_only_to_the_gms_even_once_it_is_shown(table):
    spy = table.npc("Spy: Blades 2d8")
    table.gm.do(post, text="Psst [[/r Blades]]", character=spy.key)
    assert table.last.audience == "gm"
    with pytest.raises(Refused, match="Spy is hidden"):
        table.gm.do(post, text="/w Pia Psst", character=spy.key)
    table.campaign.characters.filter(key=spy.key).update(hidden=False, face_only=True)
    table.gm.do(post, text="Good evening", character=spy.key)
    assert readers(table, "Psst") == ["gm"]
    assert len(readers(table, "Good evening")) == 4


@pytest.mark.parametrize(
    ("who", "sent", "label"),
    [
        ("player", {"text": "/w secret"}, "the GMs"),
        ("player", {"text": "／W gm secret"}, "the GMs"),
        ("player", {"text": "secret", "audience": "gm"}, "the GMs"),
        ("gm", {"text": "/w pia secret"}, "Pia"),
        ("gm", {"text": "/whisper @Wren:\nsecret"}, "Pia"),
    ],
)
def test_a_whisper_is_between_one_player_and_the_gms(table, who, sent, label):
    assert getattr(table, who).do(post, **sent).words == {"text": "secret"}
    assert readers(table, ">secret<") == readers(table, f">Whisper to {label}<") == ["gm", "player"]


def test_a_whisper_that_could_go_astray_is_refused(table):
    table.other.make("Pia: Might 2")
    for member, sent in (
        (table.gm, {"text": "/w Nobody secret"}),
        (table.gm, {"text": "/w Pia secret"}),
        (table.gm, {"text": "secret", "audience": table.spectator.seat.key}),
        (table.player, {"text": "secret", "audience": table.other.seat.key}),
        (table.player, {"text": "secret", "audience": ""}),
    ):
        with pytest.raises(Refused):
            member.do(post, **sent)


@pytest.mark.parametrize(
    "text",
    [
        *("", "/w", "/me waves", "\u200b/gmroll 1d20", "!whisper", "\\w GM", "/r 1d6", "/w /r 1d6"),
        *("A [[/w secret]]", "> [!secret] Hm", "[[a]]" * 201, "[[/r 1d6]]" * 11, "x" * 20_001),
    ],
    ids=lambda text: text[:15],
)
def test_what_is_refused(table, text):
    before = table.campaign.seq
    with pytest.raises(Refused) as refusal:
        table.player.do(post, text=text)
    assert (refusal.value.field, table.campaign.seq) == ("text", before)


def test_mentions_name_only_other_seats_that_can_read_it(table):
    table.other.make("Zoë Núñez: Might 2")
    gm = table.gm.seat.key
    otto = table.other.seat.key

    def called(text):
        return set(table.player.do(post, text=text).facts.mentions)

    assert called("**@zoe**, @GM and @Wren") == called("@Zoë Núñez’s @Mara") == {gm, otto}
    assert called("/w @Otto @Mara") == {gm}
    assert called("`@Otto` me@Otto @Ottoman") == set()
    seq = table.player.do(post, text="@Otto").seq
    table.player.do(edit_post, seq=seq, text="@Otto @Mara")
    assert table.last.facts.mentions == [gm]


def test_posts_edits_and_their_rolls_count_toward_the_limit(table, settings, monkeypatch):
    monkeypatch.setattr("rolls.services.rolling.time.time", lambda: 60)
    settings.ROLLS_PER_MINUTE = 3
    seq = table.player.do(post, text="[[/r 1d6]]").seq
    with pytest.raises(TooMany):
        table.player.do(post, text="[[/r 1d6]]")
    table.player.do(edit_post, seq=seq, text="Once")
    with pytest.raises(TooMany):
        table.player.do(edit_post, seq=seq, text="Twice")


def test_an_edit_is_marked_followed_and_kept(table):
    notes = [table.gm.do(add_note, title=title, audience="table") for title in ("Reef", "Cove")]
    seq = table.player.do(post, text="Gulls at [[Reef]]").seq
    assert table.player.post("save_post", seq, text="Terns at [[Cove]]", version=seq).status_code == 200
    assert "Terns" in feed(table.other)
    assert "Gulls" not in feed(table.other)
    assert ">Edited<" in feed(table.other)
    assert readers(table, ">Edit<") == ["player"]
    assert "Gulls" in table.other.get("entry", seq).text
    assert [bool(sources_of(table.gm.seat, note).get("entry")) for note in notes] == [False, True]
    assert not find(table.other.seat, "gulls")
    assert [found.url for found in find(table.other.seat, "terns")] == [table.other.url("entry", seq)]
    table.gm.do(change_note, key=notes[1].key, title="Bay")
    assert ">Bay</a>" in feed(table.other)


def test_edits_that_are_refused(table, monkeypatch):
    seq = table.player.do(post, text="One").seq
    table.player.do(edit_post, seq=seq, text="Two")
    with pytest.raises(Forbidden):
        table.gm.do(edit_post, seq=seq, text="Three")
    with pytest.raises(Conflict, match="elsewhere"):
        table.player.do(edit_post, seq=seq, text="Three", was=seq)
    with pytest.raises(Refused, match="command"):
        table.player.do(edit_post, seq=seq, text="/w Three")
    for n in range(MAX_EDITS - 1):
        table.player.do(edit_post, seq=seq, text=str(n))
    with pytest.raises(Conflict, match="50 times"):
        table.player.do(edit_post, seq=seq, text="Three")


@pytest.mark.parametrize("audience", ["table", "gm"])
@pytest.mark.parametrize("version", [0, 1])
def test_a_strike_reaches_every_version(table, version, audience):
    seq = table.player.do(post, text="rude one [[Odo]]", audience=audience).seq
    for text in ("rude two [[Odo]]", "rude three [[Odo]]"):
        table.player.do(edit_post, seq=seq, text=text)
    assert table.player.post("strike", seq + version).status_code == 204
    assert "rude" not in str(list(table.campaign.entries.values()))
    assert not table.campaign.links.exists()
    assert ("deleted the words" in table.other.get("history").text) == (audience == "table")
    assert table.player.post("save_post", seq, text="Again").status_code == 409


def test_a_picture_is_seen_by_the_posts_readers_until_it_is_struck(table):
    key = add_picture(table.player.seat, drawn()).key
    whisper = table.player.do(post, text=f"/w ![Map](picture:{key})")
    clear_unused(table.campaign)

    def seen_by():
        return [
            who for who in ("player", "other") if getattr(table, who).get("picture", key).status_code == 200
        ]

    assert key not in table.other.do(post, text=f"![Guess](picture:{key})").words["text"]
    assert seen_by() == ["player"]
    assert f'{key}" alt="Map"' in feed(table.player)
    seq = table.player.do(post, text="Look").seq
    table.player.do(edit_post, seq=seq, text=f"![Map](picture:{key})")
    assert seen_by() == ["player", "other"]
    for struck in (seq, whisper.seq):
        table.gm.post("strike", struck)
    assert seen_by() == []


def test_an_archive_carries_posts_whole(table):
    key = add_picture(table.player.seat, drawn()).key
    seq = table.player.do(post, text="[[/r Stealth]]", character=table.wren.key).seq
    table.player.do(edit_post, seq=seq, text=f"[[Odo]] [[/r Stealth]] ![Map](picture:{key})")
    moved = imported(table.outsider, exported(table.gm))
    assert feed(moved).count("inline-roll") == 1
    assert ">Odo</a>" in feed(moved)
    assert moved.get("picture", key).status_code == 200


def test_more_posts_take_no_more_queries(table):
    def queries():
        seq = table.player.do(post, text="[[Odo]] [[/r 1d6]]", character=table.wren.key).seq
        table.player.do(edit_post, seq=seq, text="[[Wren]] [[/r 1d6]]")
        with CaptureQueriesContext(connection) as made:
            feed(table.other)
        return len(made)

    assert len({queries() for _ in range(4)}) == 1


def test_a_page_holds_few_long_posts_and_the_pages_hold_them_all(table):
    seqs = [table.player.do(post, text=f"{n} " + "*a* " * 4999).seq for n in range(7)]
    last = pages.before(table.other.seat, 10**6)
    assert [each.first for each in last["entries"]] == seqs[4:]
    assert last["earlier"] == seqs[4]
    first = pages.after(table.other.seat, seqs[0] - 1)
    assert [each.first for each in first["entries"]] == seqs[:3]
    assert first["later"] == seqs[2]
    assert read_posts([table.last])[seqs[-1]].plain.startswith("6 a a")


def test_a_stream_draws_a_post_for_each_reader(table):
    seq = table.gm.do(post, text="A door").seq
    cellar = table.gm.do(add_note, title="The cellar", audience="table")
    table.gm.do(edit_post, seq=seq, text="[[The cellar|A door]]")
    table.gm.do(change_note, key=cellar.key, audience="gm")
    members = (table.gm, table.other)
    listeners = [
        Listener(
            each.seat,
            seq - 1,
            as_item,
            SignIn(each.client.session.session_key, each.user.pk, each.user.password),
        )
        for each in members
    ]
    gms, others = (reply.chunk.decode() for reply in read(table.campaign.pk, listeners))
    assert 'class="link"' in gms
    assert ">Edit<" in gms
    assert "A door" in others
    assert 'class="link"' not in others
    assert ">Edit<" not in others


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("[OOC]: brb", "<p>[OOC]: brb</p>"),
        ("3. Ready\n2) Steady\n1.", "<p>3. Ready<br>\n2) Steady<br>\n1.</p>"),
        ("1. Rope\n    - long\n2. Oil", "<ol>\n<li>Rope<ul>"),
        ("Dusk.\n---\nDawn.", "<p>Dusk.</p>\n<hr>"),
        ("Well\n-\n>_<", "<p>Well<br>\n-<br>\n&gt;_&lt;</p>"),
        ("One.\n\n\tTwo.\n```\n    3. [a]: b\n```", "<p>Two.</p>\n<pre><code>    3. [a]: b\n</code>"),
        ("(See https://a.test/a_(b)?c&d.)", '<a href="https://a.test/a_(b)?c&amp;d">'),
        ('https://a.test/"x `https://b.test`', "a.test/</a>&quot;x <code>https://b.test</code>"),
    ],
)
def test_prose_reads_as_it_was_meant(table, typed, drawn):
    table.player.do(post, text=typed)
    assert drawn in feed(table.other)


def test_the_history_holds_few_posts_that_are_slow_to_draw(table):
    seqs = [table.player.do(post, text="[[a]] " * 200).seq for _ in range(5)]
    page = table.other.get("history").text
    assert page.count('class="story') == 3
    assert f"before={seqs[2]}" in page


def test_a_long_post_is_parsed_before_the_lock_is_taken(table, monkeypatch):
    outside = len(connection.atomic_blocks)
    depths = []
    parse = pyromark.events

    def events(*args, **options):
        depths.append(len(connection.atomic_blocks))
        return parse(*args, **options)

    monkeypatch.setattr(pyromark, "events", events)
    table.gm.post("say", text="/w Pia @Pia [[Reef]] [[/r 1d6]] " + "*far* " * 100)
    table.gm.post("save_post", table.last.facts.post, text="[[Cove]] " + "*near* " * 100)
    assert table.last.kind == "post.edit"
    assert depths == [outside] * 2
