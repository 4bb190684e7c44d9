"""Secrets are planted, and every route is read before and after by those who may not see them."""

import inspect
import re
from urllib.parse import urlencode

import pytest

from campaigns.live.listeners import read
from campaigns.live.parts import PARTS
from rolls.services import calls
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.services.scenes import prepare_scene
from tests.rooms import offered
from tests.routes import ROUTES, Furnished, parameters

MARKER = "zyzzyva"
FILTERS = ("", f"q={MARKER}", f"rating={MARKER}", "outcome=fumble", "kind=roll", "session=1", "limit=5")
# These show that sealed entries exist, as the manual says that they do.
COUNT_SEALED = ("log.jsonl", "/verify/")
# A page's cursor and fingerprint move with sealed entries too; the rest is random for each request.
VARIES = re.compile(
    r'data-seq="\d+" data-(seen|follows)|data-drawn-at="\d+"|(reached|more)\ndata: \d+|"seq": \d+}]'
    r'|\d+:[0-9a-f]{20}|"(csrfmiddlewaretoken|nonce)" value="[\w-]+"|"[^"]*Z","account"'
)


@pytest.fixture(autouse=True)
def whole_log_in_one_read(monkeypatch):
    monkeypatch.setattr("campaigns.live.listeners.BATCH", 10_000)


def plant(world, load_dice):
    """Returns the values that would name a secret in an address."""
    table = world.table
    gm = table.gm
    wren = table.wren
    npc = table.npc(f"{MARKER}: {MARKER} d6+d6, Might 1 A, Health 3/3")
    gm.post("edit_character", npc, field="notes", value=MARKER)
    gm.post("edit_character", wren, field="gm_note", value=MARKER)
    gm.post("award", character=[npc.key], count=1)
    gm.post("add_note", title=MARKER, text=MARKER, audience="gm")
    load_dice(*[1] * 8, coins=[0] * 20)
    gm.roll(npc, MARKER, task=MARKER)
    for member, seen_by in ((gm, "gm"), (table.player, "blind"), (table.player, "gm")):
        hidden = member.roll(wren, "Sailing", Terms(4), task=MARKER, seen_by=seen_by)
    gm.post("rejudge", hidden.seq, meant="3")
    sides = (calls.Side(wren.key, "Might"), calls.Side(npc.key, "Might"))
    gm.post("answer_all", gm.do(calls.start_contest, sides=sides, attempt=Attempt(MARKER, "blind")))
    asked = {"kind": "ability", "rating": MARKER, "terms": Terms(), "attempt": Attempt(MARKER, "blind")}
    call = gm.do(calls.call_for, characters=[wren.key, npc.key], **asked)
    secrets = {
        "character": npc.key,
        "note": table.campaign.notes.get(title=MARKER).key,
        "seq": hidden.seq,
        "call": call.key,
    }
    for more in offered("plant"):
        secrets |= more(world, MARKER) or {}
    return secrets


def fetch(member, url, headers=None):
    scope = {}
    reply = member.client.get(url, headers=headers, **{"asgi.scope": scope})
    text = b"".join(reply).decode(errors="replace")
    if listener := scope.get("twofold.listener"):
        text += read(listener.seat.campaign_id, [listener])[0].chunk.decode()
    return f"{reply.status_code} {text}"


def every_part(world, **other):
    """Each part, both with no keys and with those that its function asks for."""
    values = world.values | other
    keys = {name: list(inspect.signature(part.draw).parameters)[1:] for name, part in PARTS.items()}
    return sorted({*PARTS, *(":".join([name, *(str(values[key]) for key in keys[name])]) for name in PARTS)})


def parts_by_tens(world, **other):
    """Every part, as what a few pages follow. Each page costs a reading of the whole log."""
    parts = every_part(world, **other)
    return [" ".join(parts[start : start + 10]) for start in range(0, len(parts), 10)]


def everything(world, member):
    urls = [world.url(name) for name, route in ROUTES.items() if route.posts is None and name != "live"]
    urls += [
        f"{world.url(name)}?{urlencode({'after': 0, 'follows': follows})}"
        for name in ("live", "news")
        for follows in parts_by_tens(world)
    ]
    listed = [world.url(name) for name in ("history", "rolls", "history_more", "log_csv")]
    urls += [f"{url}?{query}" for url in listed for query in FILTERS]
    urls += [f"{world.url('luck')}?{query}" for query in ("session=1", f"character={world.table.wren.key}")]
    api = f"/api/campaigns/{world.table.key}/"
    paths = [
        "characters",
        "calls",
        "log.csv",
        "log.jsonl",
        "events?after=0",
        *(f"log?{each}" for each in FILTERS),
    ]
    pages = {url: fetch(member, url) for url in urls}
    pages |= {
        url: fetch(member, url, world.token(member)) for reads in offered("reads") for url in reads(world)
    }
    return pages | {
        url: fetch(member, url, world.token(member)) for url in ["/api/campaigns", *(api + p for p in paths)]
    }


@pytest.mark.parametrize("who", ["other", "spectator", "outsider"])
def test_secrets_change_nothing_that_others_can_read(table, load_dice, who):
    world = Furnished(table)
    member = getattr(table, who)
    # So that a turn waits for a reader, which a hidden NPC's turn must neither end nor renew.
    table.gm.post("give_turn", world.values["scene"], table.odo)
    assert "turn" in table.other.get("waiting").json()["waiting"]
    world.token(member)
    before = everything(world, member)
    plant(world, load_dice)
    after = everything(world, member)
    assert [url for url, page in after.items() if MARKER in page and MARKER not in url] == []
    for url, page in after.items():
        if not any(part in url for part in COUNT_SEALED):
            assert VARIES.sub("", page) == VARIES.sub("", before[url]), url


def test_a_gm_does_see_them_by_the_same_routes(table, load_dice):
    world = Furnished(table)
    plant(world, load_dice)
    found = [url for url, page in everything(world, table.gm).items() if MARKER in page and MARKER not in url]
    for part in ("/party/", "/notes/", "/history/", "log.csv", "log.jsonl", "/live", "/events", "/calls"):
        assert any(part in url for url in found), part


def test_a_roller_never_gets_their_own_blind_roll(table):
    world = Furnished(table)
    table.player.roll(table.wren, "Sailing", task=MARKER, seen_by="blind")
    pages = everything(world, table.player)
    assert [url for url, page in pages.items() if MARKER in page and MARKER not in url] == []


@pytest.mark.parametrize("who", ["other", "spectator"])
def test_a_secret_is_refused_exactly_like_something_that_does_not_exist(table, load_dice, who):
    world = Furnished(table)
    member = getattr(table, who)
    secrets = plant(world, load_dice)
    nothing = {name: 99_999 if isinstance(secrets[name], int) else "f" * 12 for name in secrets}

    def replies(values):
        found = {}
        for name, route in ROUTES.items():
            if set(parameters()[name]) & set(values) or name == "roll":
                url = world.url(name, **values)
                sent = {"nonce": "n" * 16, "row": f"{values['character']}:", **(route.posts or {})}
                found[name] = (
                    fetch(member, url) if route.posts is None else member.client.post(url, sent).text
                )
        for name in ("history", "luck", "log_csv"):
            found[name] = fetch(member, f"{world.url(name)}?character={values['character']}")
        found["api"] = fetch(member, f"/api/characters/{table.key}{values['character']}", world.token(member))
        assert "no such character" in found["api"]
        for number, follows in enumerate(parts_by_tens(world, **values)):
            page = fetch(member, f"{world.url('news')}?{urlencode({'after': 0, 'follows': follows})}")
            assert page.startswith("200 ")
            found[f"parts {number}"] = page.replace(follows, "")
        asked_for = re.compile(f"{values['character']}|{values['note']}")
        return {name: VARIES.sub("", asked_for.sub("", page)) for name, page in found.items()}

    assert replies(secrets) == replies(nothing)


def test_secrets_change_no_session_recap_or_previously(table, load_dice, log_clock):
    """They are planted in one session that began by itself, and again once the clock has ended it."""
    world = Furnished(table)
    table.gm.post("end_session")
    for _ in range(6):
        table.other.roll(table.odo, "Notice")

    def pages():
        urls = [world.url("table"), world.url("sessions"), world.url("recap", number=2)]
        urls.append(f"/api/campaigns/{table.key}/sessions")
        return [VARIES.sub("", fetch(table.other, url, world.token(table.other))) for url in urls]

    log_clock.wait(hours=5)
    before = pages()
    assert f'{world.url("recap", number=2)}">Previously' in before[0]
    log_clock.wait(hours=-2)
    plant(world, load_dice)
    log_clock.wait(hours=2)
    assert pages() == before
    table.gm.do(prepare_scene, title=MARKER)
    assert pages() == before
