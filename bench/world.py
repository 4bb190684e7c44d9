"""A world of 1,000 notes and 5,000 links, and one of 10 MB in long notes."""

import json
import random
from functools import partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from bench.report import Report
from bench.site import Site, median, once
from tests.world.adventures import adventure

NOTES = 1000
LINKS_EACH = 5
TAGS = ("Places", "Factions", "Clues", "Tables")
WORDS = ("salt", "tide", "lantern", "ledger", "reed", "mole", "cutter", "chapel", "fog", "eel", "wreck")


def _title(number: int) -> str:
    return f"The {WORDS[number % len(WORDS)]} of {number}"


def _text(luck: random.Random) -> str:
    """About 1,500 characters, of which the last paragraph is a secret."""
    links = [f"[[{_title(number)}]]" for number in luck.sample(range(NOTES), LINKS_EACH)]
    *opened, secret = [f"{' '.join(luck.choices(WORDS, k=50))} {link}." for link in links]
    return "\n\n".join([*opened, f"> [!secret]\n> {secret}"])


def _chapter(luck: random.Random, size: int, notes: int) -> str:
    """A note of about this size as adventures have them: full of headings, links, tables and callouts."""

    def line() -> str:
        target = f"{_title(luck.randrange(notes))}#Area {luck.randrange(9)}"
        return f"{' '.join(luck.choices(WORDS, k=12))} **{luck.choice(WORDS)}** [[{target}]]."

    text = f"---\ntags: [{luck.choice(TAGS)}, act-{luck.randrange(5)}]\nstatus: draft\n---\n"
    while len(text) < size:
        rows = "".join(f"| {number} | {line()} |\n" for number in range(1, 5))
        text += f"## Area {text.count('## ')}\n{line()} {line()}\n\n> [!tip]- {line()}\n\n"
        text += f"| d4 | What |\n|---|---|\n{rows}\n> [!secret]\n> {line()}\n\n"
    return text


def _vault(notes: int, size: int) -> bytes:
    luck = random.Random(notes)
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as zipped:
        for number in range(notes):
            zipped.writestr(f"Act {number % 7}/{_title(number)}.md", _chapter(luck, size // notes, notes))
    return data.getvalue()


def vaults() -> dict[str, bytes]:
    """Two zips, by what importing each is called. The first has some 30,000 links."""
    return {
        "Importing 4 MB in 40 notes": _vault(40, 4_000_000),
        "Importing 2.5 MB in 1,000 notes": _vault(1000, 2_000_000),
    }


def import_vault(site: Site, zipped: bytes) -> None:
    """Import a zip into a new campaign."""
    campaign = site.bot.post_json("/api/campaigns", name="A vault")["id"]
    site.bot.send("POST", f"/api/campaigns/{campaign}/vault", zipped).read()


def _write(site: Site) -> list[str]:
    """Returns the addresses of some notes that everyone reads. A third are for GMs only."""
    luck = random.Random(1)
    shared = []
    for number in range(NOTES):
        audience = "table" if number % 3 else "gm"
        form = {"title": _title(number), "text": _text(luck), "tags": luck.choice(TAGS), "audience": audience}
        site.gm.post(f"{site.table}notes/add", **form)
    for note in json.loads(site.bot.get(f"{site.api}notes"))["notes"][::100]:
        shared.append(f"{site.table}notes/{note['id'][-12:]}/")
    return shared


def _slowest(site: Site, paths: list[str]) -> float:
    reads = [partial(client.get, path) for path in paths for client in (site.gm, site.player)]
    return max(median(read, 20, site.roll) for read in reads)


def world(report: Report, site: Site) -> None:
    """It adds the notes to the site's campaign, so it runs after the other figures."""
    notes = _write(site)
    report.in_f(f"A note among {NOTES:,}, slowest of {len(notes)}", _slowest(site, notes))
    searches = [f"{site.table}find/?q={typed}" for typed in ("lantern", "of+77", "e", "nothing+matches")]
    report.in_f("A search of the world, slowest of 4", _slowest(site, searches))
    report.in_f("Titles offered for a link", _slowest(site, [f"{site.table}notes/names?q=e"]))
    for what, zipped in vaults().items():
        report.judge(what, once(partial(import_vault, site, zipped)) / 1000, 10, "s")


def _add_long(site: Site, number: int, length: int) -> str:
    """Returns the note's address."""
    text = adventure(length, number, [f"Book {each}" for each in range(45)])
    site.gm.post(f"{site.table}notes/add", title=f"Book {number}", text=text, audience="table")
    return f"{site.table}notes/{json.loads(site.bot.get(f'{site.api}notes'))['notes'][-1]['id'][-12:]}/"


def long_notes(report: Report, site: Site) -> None:
    """It adds the notes to the site's campaign. The later ones push the first out of the server's memory."""
    books = [_add_long(site, number, 300_000 if number < 6 else 240_000) for number in range(40)]
    places = ["", "?at=Room+100%23Loot", "?at=~20"]
    clients = (site.gm, site.player)
    for client in clients:
        client.get(books[-1])
    first = [once(partial(clients[n % 2].get, book + places[1])) for n, book in enumerate(books[:6])]
    sections = [books[0] + place for place in places]
    report.in_f("A section of 300,000 characters, slowest of 6", _slowest(site, sections), 15)
    report.in_f("The same for its first reader, median of 6", sorted(first)[3])
    sizes = [
        (len(client.get(path)), len(client.text(path).encode())) for path in sections for client in clients
    ]
    sent, unpacked = map(max, zip(*sizes, strict=True))
    report.judge("Its size", sent / 1000, 60, "kB", f"{unpacked / 1000:.0f} kB unpacked")
    searches = [f"{site.table}find/?q={typed}" for typed in ("coin120x", "e", "chapter+coin99x", "no+such")]
    report.in_f("Finding a word in 10 MB, slowest of 8", _slowest(site, searches), 60)
