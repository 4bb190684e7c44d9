"""A GM's Markdown for someone who cannot edit it. It says no more than its page does."""

from collections.abc import Mapping
from typing import Any

from campaigns.models import Seat
from common.markdown import Slot, plain
from common.markdown.references import references, rewritten, without_definitions
from common.markdown.slots import caption_and_width, is_picture_file
from common.markdown.tags import without_tags
from world.leads import Lead, leads_in
from world.links import is_masking
from world.models import Note
from world.tables.calls import retargeted, tables_called
from world.targets import link_key, target_in


def text_as_read(note: Note, seat: Seat) -> str:
    """A note's Markdown as this seat may have it, which is as it was written only if the seat may edit it."""
    text = note.text_for(seat)
    return text if note.is_edited_by(seat) else masked(text, seat, note)


def masked(text: str, seat: Seat, source: Any, *, names: Mapping[str, str] | None = None) -> str:
    """Rewrite a text whose secrets are cut, without the names that this seat's page of it does not show.

    Those are the folders and files of a vault, hidden headings, whatever is inside HTML tags, and the target
    of a `[[Title|other words]]` that leads nowhere for this seat. A link that leads somewhere names it by
    its title, or as `names` has it by its key, and a picture is named by its key.
    """
    text = without_tags(text, line_break="<br>")
    leads = leads_in(source, [*references(text), *tables_called(text)], seat)
    files = getattr(source, "pictures", {})

    def renamed(lead: Lead) -> Lead:
        name = lead.name
        if not (name and lead.thing):
            return lead
        if is_masking(source) and link_key(name) != link_key(lead.title):
            name = lead.title
        return lead._replace(name=(names or {}).get(lead.thing.key, name))

    def as_known(slot: Slot) -> Slot | str:
        if is_picture_file(slot.target) and slot.kind != "command":
            return _picture(slot, files.get(slot.target))
        if not (lead := leads.get(slot)):
            return slot
        if not lead.thing:
            return lead.other_words or (slot._replace(target=lead.name) if lead.name else "")
        if lead.lost_its_part:
            slot = slot._replace(kind="link")
        known = renamed(lead)
        words = lead.other_words or ("" if known.name == lead.name or slot.kind == "embed" else lead.words)
        return slot._replace(target=known.target, words=words)

    text = retargeted(text, lambda link: renamed(leads[link]).target)
    return without_definitions(rewritten(text, as_known))


def _picture(slot: Slot, key: str | None) -> Slot | str:
    """A vault's picture, or a link to one, by its key. One that is not here leaves only its words."""
    if slot.kind != "picture":
        return slot.words or target_in(slot.target).last_name
    caption, width = caption_and_width(slot)
    return (
        Slot("picture", f"picture:{key}", f"{caption}|{width}" if width else caption) if key else plain(slot)
    )
