"""Where the links in one text lead for one reader, and what that reader may know of their targets."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.models import Seat
from common.markdown import Slot
from common.markdown.outline import anchor_of
from world.links import Thing, folder_of, is_masking, kind_of, led_to, named, renames_in
from world.models import Note
from world.targets import Target, link_key, target_in

_LEADING = ("link", "embed")


class Lead(NamedTuple):
    """One link, as its reader may know it."""

    thing: Thing | None
    # The name as it was written, or the thing's new title. It is empty in a link within one note.
    name: str
    # The heading or block, unless the reader may not know it.
    within: str
    other_words: str
    # Whether it names a heading or block that the reader may not know.
    lost_its_part: bool = False

    @property
    def words(self) -> str:
        """What the link reads as."""
        heading = Target(self.name, self.within).heading
        return self.other_words or " › ".join(filter(None, [self.name, heading])) or self.title

    @property
    def target(self) -> str:
        """What it leads to, as a link would name it."""
        return f"{self.name}#{self.within}" if self.within else self.name or self.title

    @property
    def title(self) -> str:
        return self.thing.title if self.thing else ""


def lead_to(thing: Thing | None, link: Slot, *, renamed: bool) -> Lead:
    """The lead of a link in a text that its readers can get as it was typed."""
    target = target_in(link.target)
    # A title may hold a #.
    if thing and link_key(thing.title) == link_key(link.target):
        return Lead(thing, link.target, "", link.words)
    # A player must not reword someone else's sentence by renaming a note.
    name = thing.title if thing and renamed and not thing.by_player else target.name
    return Lead(thing, name, target.within, link.words)


def leads_in(source: Any, slots: Iterable[Slot], seat: Seat, *, aloud: bool = False) -> dict[Slot, Lead]:
    """Follow the links and embeds among a text's slots, in a few queries however many they are.

    A text that is to be read `aloud` has only the new titles that the table knows, and no GM's heading.
    """
    targets = {slot: target_in(slot.target) for slot in slots if slot.kind in _LEADING}
    if not targets:
        return {}
    masking = is_masking(source)
    folder = folder_of(source)
    names = {slot: target.key(folder or "") for slot, target in targets.items()}
    whole = {slot: link_key(slot.target) for slot, target in targets.items() if target.within.isdigit()}
    wanted = {*names.values(), *whole.values()} - {""}
    renamed = _renames(source)
    things = named(seat, wanted, renamed, folder=folder, by_path=masking) if wanted else {}
    if aloud and renamed:
        known = named(anyone_in(seat.campaign, TABLE), wanted, renamed, folder=folder, by_path=masking)
        renamed = {(name, thing.key) for name, thing in known.items()} & renamed
    if isinstance(source, Note) and source.pk:
        things[""] = Thing("note", source.key, source.title)
    leads = {}
    for slot, name in names.items():
        thing = things.get(whole.get(slot, name)) or things.get(name)
        thing = led_to(thing, source, has_words=bool(slot.words))
        leads[slot] = lead_to(thing, slot, renamed=bool(thing and (name, thing.key) in renamed))
    leads = _masked(leads, seat) if masking else leads
    if aloud and seat.is_gm:
        return {
            slot: lead._replace(other_words=lead.other_words or lead.name) for slot, lead in leads.items()
        }
    return leads


def _renames(source: Any) -> set[tuple[str, str]]:
    """For each link in `source` whose target was renamed, the old name and that target's key."""
    if source is None:
        return set()
    kind = kind_of(source)
    links = renames_in(source.campaign_id, kind.name, [str(getattr(source, kind.key))])
    return set(links.values_list("name", "renamed"))


def _masked(leads: dict[Slot, Lead], seat: Seat) -> dict[Slot, Lead]:
    """The leads without their folders, and for a player without any heading that they cannot read."""
    pointed_into = {lead.thing.key for lead in leads.values() if lead.thing and lead.within}
    anchors: dict[str, str] = {}
    if pointed_into and not seat.is_gm:
        notes = Note.objects.visible_to(seat).filter(key__in=pointed_into)
        anchors = dict(notes.values_list("key", "anchors"))

    def as_known(lead: Lead) -> Lead:
        if link_key(lead.name) != link_key(lead.title):
            lead = lead._replace(name=Target(lead.name, "").last_name)
        if seat.is_gm or not lead.within:
            return lead
        if lead.thing and f" {anchor_of(lead.within)} " in anchors.get(lead.thing.key, ""):
            known = anchors[lead.thing.key]
            names = [name for name in lead.within.split("#") if f" {anchor_of(name)} " in known]
            return lead._replace(within="#".join(names))
        return lead._replace(within="", lost_its_part=True)

    return {slot: as_known(lead) for slot, lead in leads.items()}
