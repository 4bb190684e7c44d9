"""Markdown as one reader may see it, with its links, embeds, pictures and secrets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape
from typing import Any
from urllib.parse import quote_plus

from django.urls import reverse
from markupsafe import Markup, escape

from campaigns.log.format import TABLE
from campaigns.models import Seat
from campaigns.pictures.places import ADDRESS
from common.markdown import Slot, pieces, plain
from common.markdown.outline import anchor_of, part_of
from common.markdown.slots import caption_and_width, is_picture_file
from common.secret_blocks import LABEL, labelled, labelled_quotes, without, without_secrets
from common.secret_spellings import Secret, find_quoted_secrets
from world.index import ENTRY
from world.leads import Lead, lead_to, leads_in
from world.links import is_like_a_note, named, renames_in
from world.models import Note
from world.pins import maps_among, with_pins
from world.reveals import faces
from world.sections import Opened
from world.tables.calls import around_target, call_in
from world.targets import Target, name_in, target_in
from world.wording import TYPED_LINK

# In one entry. A page shows many entries, and each link is drawn anew for each reader.
MAX_SLOTS = 200
# In one text, with those inside them. Past any of these limits, an embed is a link.
MAX_EMBEDS = 30
MAX_EMBEDDED_CHARACTERS = 40_000
MAX_EMBED_DEPTH = 3

# Filled in with %, which takes a fraction of the time of `format`.
_LINK = Markup('<a class="link" href="%s">%s</a>')
_OFFER = Markup('%s<a class="offer" href="%s" aria-label="Make a note for %s" title="Make this note"></a>')
_ANCHOR = Markup('<span class="anchor" id="%s"></span>')
# A block's anchor is there even without its id, since it shows that a list rolls.
_BLOCK = Markup('<span class="anchor" data-anchor="%s"></span>')
_PICTURE = Markup(
    '<a href="{3}" aria-label="Zoom in: {1}" data-zoom><img src="{0}" alt="{1}"{2} loading="lazy"></a>'
)
_EMBED = Markup('<div class="{}" data-note="{}">\n<p class="embedded-from">{}</p>\n{}</div>\n')
_CALL = re.compile(r"(?<=<code>) ?dice[^<\n]*(?=</code>)")
_SECRET = Markup('<blockquote class="secret">\n<p class="for-gms">GMs only')


def prose(
    text: str,
    seat: Seat,
    source: Any = None,
    *,
    offers: bool = True,
    query: str = "",
    aloud: bool = False,
    anchors: bool = False,
    reveals: bool = False,
) -> Markup:
    """Renders Markdown as HTML for one seat, with its links, pictures and any secrets that it may read.

    The caller has checked that this seat may read `source`. A text with no links takes no query. It is for
    this seat alone: no part that a role shares may hold it. `query` is added to notes' addresses. A text that
    is to be read `aloud` shows only the new titles that the whole table may know. Only one text on a page may
    have `anchors`, the ids that links to headings and blocks go to. With `reveals`, the secrets of a piece
    of a note have the faces that a GM taps to reveal them.
    """
    keys = faces.keys_in(text, source) if reveals and seat.is_gm and isinstance(source, Note) else {}
    drawing = _Drawing(seat, offers and seat.may_play, query, aloud)
    html = drawing.html(text, source, anchors=anchors, names=keys)
    return faces.with_faces(html, source, seat, keys) if keys else html


def cover_of(note: Note, seat: Seat, query: str = "") -> Markup:
    """The picture that a note's front matter names as its cover, if it names one."""
    slot = Slot("picture", f"picture:{note.cover}")
    return _pictures(seat, [slot], {}, query).get(slot, Markup())


def page_prose(
    page: Opened,
    seat: Seat,
    note: Note,
    *,
    offers: bool = True,
    query: str = "",
    reveals: bool = False,
    beside: Mapping[str, Markup] | None = None,
) -> Markup:
    """Renders one page of a seat's text of a note, as `prose` does, with the anchors of the whole note.

    `beside` has any markup to put in headings, by their anchors.
    """
    text = page.markdown
    keys = faces.keys_in(text, note, start=page.start, lead=len(page.lead)) if reveals and seat.is_gm else {}
    drawing = _Drawing(seat, offers and seat.may_play, query, False, page.anchors(), beside or {})
    html = drawing.html(text, note, anchors=True, names=keys)
    return faces.with_faces(html, note, seat, keys) if keys else html


def _for_reader(text: str, seat: Seat, source: Any, names: Mapping[Secret, str] | None) -> str:
    """A text with its secrets marked for a GM, or cut for anyone else."""
    if is_like_a_note(source):
        return labelled(text, names) if seat.is_gm else without_secrets(text)
    # Other texts refuse new secrets, so in them any other spelling is an old writer's own words.
    return labelled_quotes(text) if seat.is_gm else without(text, find_quoted_secrets(text))


@dataclass
class _Drawing:
    """Draws one text for one reader, and the notes that it embeds."""

    seat: Seat
    offers: bool
    query: str
    aloud: bool
    # The anchors that take the place of those that the text alone would have.
    renumbered: Mapping[str, list[str]] = field(default_factory=dict)
    beside: Mapping[str, Markup] = field(default_factory=dict)
    _embeds_left: int = MAX_EMBEDS
    _characters_left: int = MAX_EMBEDDED_CHARACTERS
    _notes: dict[str, Note | None] = field(default_factory=dict)

    def html(
        self,
        text: str,
        source: Any,
        *,
        anchors: bool = False,
        within: tuple[str, ...] = (),
        names: Mapping[Secret, str] | None = None,
    ) -> Markup:
        """Draw a text. `within` names the embeds that it stands in, and `names` its secrets."""
        found = list(pieces(_for_reader(text, self.seat, source, names), as_note=is_like_a_note(source)))
        slots = [piece for piece in found if isinstance(piece, Slot)]
        calls = _calls_in(found) if "dice" in text and is_like_a_note(source) else {}
        leads = leads_in(source, [*slots, *calls.values()], self.seat, aloud=self.aloud)
        own = (slot.target for slot in slots if slot.kind == "anchor" and anchors)
        ids = {anchor: self.renumbered.get(anchor, [anchor]) for anchor in own}
        # A heading that a link gave a second anchor is not the first with those words.
        here = {first for each in ids.values() for first in each[:1]}
        filled = self._pictures(slots, source)

        def drawn(slot: Slot) -> Markup | str:
            if slot.kind == "anchor":
                if not anchors:
                    return _BLOCK % slot.target if slot.target.startswith("block-") else ""
                return Markup().join(_ANCHOR % each + self.beside.get(each, "") for each in ids[slot.target])
            if slot.kind == "embed":
                return self._embed(leads[slot], within)
            if slot.kind == "link" and slot not in filled:
                lead = leads[slot]
                is_here = lead.thing and lead.thing.key == getattr(source, "key", "") and lead.within
                if is_here and "#" not in lead.within and anchor_of(lead.within) in here:
                    return _LINK % (f"#{anchor_of(lead.within)}", lead.words)
                filled[slot] = _link(self.seat, lead, self.offers, self.query)
            return filled.get(slot) or plain(slot)

        def called(code: re.Match[str]) -> str:
            return self._call(unescape(code[0]), leads[calls[code[0]]]) if code[0] in calls else code[0]

        if calls:
            found = [each if isinstance(each, Slot) else Markup(_CALL.sub(called, each)) for each in found]
        html = Markup().join(drawn(each) if isinstance(each, Slot) else each for each in found)
        if LABEL not in html:
            return html
        return html.replace(Markup(f"<blockquote>\n<p>{LABEL}"), _SECRET).replace(LABEL, "[!secret]")

    def _pictures(self, slots: list[Slot], source: Any) -> dict[Slot, Markup]:
        """The HTML for each picture. A note's have their pins, unless the note is being read aloud."""
        files = getattr(source, "pictures", {})
        filled = _pictures(self.seat, slots, files, self.query)
        if isinstance(source, Note) and not self.aloud:
            keys = {slot: _key_of(slot, files) for slot in filled if slot.kind == "picture"}
            maps = maps_among(set(keys.values()) - {""}, self.seat)
            for slot, key in keys.items():
                if key in maps:
                    filled[slot] = with_pins(filled[slot], maps[key], self.seat, self.query)
        return filled

    def _call(self, code: str, lead: Lead) -> Markup:
        """Draw a `dice:` call with a link to its table, which says only what any link would."""
        lead = lead._replace(other_words=lead.target, thing=None if lead.lost_its_part else lead.thing)
        return _link(self.seat, lead, False, self.query).join(around_target(code))

    def _embed(self, lead: Lead, within: tuple[str, ...]) -> Markup:
        """Draw what a link would show this reader, or the link itself if that is nothing or too much."""
        link = _link(self.seat, lead, self.offers, self.query)
        note = self._embedded_note(lead) if len(within) < MAX_EMBED_DEPTH else None
        text = note and part_of(note.text_for(self.seat), lead.within)
        place = f"{note and note.key}#{lead.within}"
        if not note or not text or lead.lost_its_part or place in within or len(text) > self._characters_left:
            return Markup("<p>%s</p>\n") % link
        self._characters_left -= len(text)
        html = self.html(text, note, within=(*within, place))
        return _EMBED.format("embed" if note.audience == TABLE else "secret embed", note.key, link, html)

    def _embedded_note(self, lead: Lead) -> Note | None:
        """The note that an embed leads to, while the limit on embeds allows."""
        if not lead.thing or lead.thing.kind != "note" or self._embeds_left <= 0:
            return None
        self._embeds_left -= 1
        if (key := lead.thing.key) not in self._notes:
            notes = Note.objects.visible_to(self.seat).defer("anchors")
            self._notes[key] = notes.filter(key=key).first()
        return self._notes[key]


def _calls_in(found: list[Markup | Slot]) -> dict[str, Slot]:
    """The link in each `dice:` call of a drawn text that names a table, by the call's HTML."""
    codes = (code for piece in found if not isinstance(piece, Slot) for code in _CALL.findall(piece))
    return {code: call.link for code in codes if (call := call_in(unescape(code))) and call.target}


def _key_of(slot: Slot, files: Mapping[str, str]) -> str:
    """The key of the picture that a slot names, if any. `files` has those that are named as files."""
    address = ADDRESS.fullmatch(slot.target)
    return address[1] if address else files.get(slot.target, "")


def _pictures(seat: Seat, slots: list[Slot], files: Mapping[str, str], query: str = "") -> dict[Slot, Markup]:
    """The HTML for each slot that names a picture. `query` says whom a GM is looking as."""
    filled = {}
    for slot in slots:
        if slot.kind == "picture" or (slot.kind == "link" and is_picture_file(slot.target)):
            key = _key_of(slot, files)
            url = key and reverse("picture", args=[seat.campaign.key, key]) + query
            full = f"{url}{'&' if query else '?'}full"
            caption, width = caption_and_width(slot)
            name = target_in(slot.target).last_name
            if url and slot.kind == "link":
                filled[slot] = Markup('<a href="{}" data-zoom>{}</a>').format(full, slot.words or name)
            elif url:
                sized = Markup(' width="%s"') % width if width else ""
                filled[slot] = _PICTURE.format(url, caption, sized, full)
            elif seat.is_gm and is_picture_file(slot.target):
                filled[slot] = Markup('<span class="missing">%s is not here</span>') % name
    return filled


def _link(seat: Seat, lead: Lead, offer: bool, query: str) -> Markup:
    """The HTML for a `[[link]]`: a link to its target, an offer to create that, or plain words."""
    if lead.thing:
        address = lead.thing.url(seat.campaign.key)
        if lead.thing.kind == "note":
            address += query
            if lead.within:
                address += f"{'&' if query else '?'}at={quote_plus(lead.within)}#{anchor_of(lead.within)}"
        return _LINK % (address, lead.words)
    # The offer would tell a player the title behind a link's other words.
    if offer and lead.name and (seat.is_gm or not lead.other_words) and not Target(lead.name, "").is_file:
        address = f"{reverse('new_note', args=[seat.campaign.key])}?link={quote_plus(lead.name)}"
        return _OFFER % (lead.words, address, lead.words)
    return escape(lead.words)


def plain_text_pieces(line: str) -> Iterator[Markup | Slot]:
    """Splits plain text into escaped text and links, as `pieces` does for Markdown."""
    parts = TYPED_LINK.split(line)
    yield escape(parts[0])
    for target, words, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        yield from (Slot("link", target.strip(), (words or "").strip()), escape(after))


def slots_in_entries(
    slots: Mapping[int, list[Slot]], seat: Seat, offers: bool
) -> dict[int, dict[Slot, Markup]]:
    """The links and pictures of many entries, by seq, in the queries of one."""
    slots = {seq: found if len(found) <= MAX_SLOTS else [] for seq, found in slots.items()}
    filled = {
        seq: _pictures(seat, [slot for slot in found if slot.kind == "picture"], {})
        for seq, found in slots.items()
    }
    links = {(seq, slot): name_in(slot.target) for seq in slots for slot in slots[seq] if slot.kind == "link"}
    if not links:
        return filled
    renames = defaultdict(list)
    for link in renames_in(seat.campaign_id, ENTRY, {str(seq) for seq, _ in links}):
        renames[int(link.source)].append((link.name, link.renamed))
    names = set(links.values())
    now = named(seat, names)
    # Apart, because an old name leads to the renamed thing only from entries that were made before.
    before = named(seat, names, [pair for pairs in renames.values() for pair in pairs]) if renames else {}
    for (seq, slot), name in links.items():
        kept = name in before and (name, before[name].key) in renames[seq]
        lead = lead_to(before[name] if kept else now.get(name), slot, renamed=kept)
        filled[seq][slot] = _link(seat, lead, offers and seat.may_play, "")
    return filled
