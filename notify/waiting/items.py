"""What waits for a seat: its turn, calls, and unread whispers and mentions."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from django.db.models import F, Q
from django.urls import reverse

from campaigns.models import Entry, Seat
from characters.access import may_play
from characters.models import Character
from common.text import listed
from notify.waiting.unread import addressed_to
from rolls.pending import unanswered
from scenes.kinds import SceneStarted, TurnPassed
from scenes.models import Member
from scenes.stage import Stage

Kind = Literal["turn", "call", "whisper", "mention"]
# A scene that is resumed gives the turn back to whoever had it.
GIVING_TURNS = (TurnPassed.kind, SceneStarted.kind)


class Item(NamedTuple):
    """One thing that waits for a seat."""

    seat: Seat
    kind: Kind
    # The entry that began the wait, which the seat may see.
    seq: int
    # It holds names, and never a post's words.
    sentence: str
    url: str
    character: Character | None = None


def waiting_for(seats: Sequence[Seat]) -> list[Item]:
    """List what waits for these seats, the most pressing first.

    Only a seat that has news costs queries of its own. Pass seats with their campaigns loaded.
    """
    seats = [seat for seat in seats if not seat.campaign.archived]
    return [*_calls(seats), *_turns(seats), *sorted(_posts(seats), key=lambda item: item.kind != "whisper")]


def _url_for(seat: Seat, character: Character, pane: str) -> str:
    """Return the address of a character's sheet, or of the table for an NPC."""
    if character.seat_id is None:
        return reverse("table", args=[seat.campaign.key]) + pane
    return reverse("sheet", args=[seat.campaign.key, character.key]) + pane


def _calls(seats: Sequence[Seat]) -> Iterator[Item]:
    """Yield an item for each roll that these seats' characters have yet to answer a call with."""
    by_pk: dict[int | None, Seat] = {seat.pk: seat for seat in seats}
    for ask in unanswered(seats):
        seat = by_pk[ask.character.seat_id]
        character = ask.character
        sentence = f"The GM asks for {ask.rating} from {character.name}"
        yield Item(seat, "call", ask.seq, sentence, _url_for(seat, character, ""), character)


def _turns(seats: Sequence[Seat]) -> Iterator[Item]:
    """Yield an item for each seat whose turn it is. An NPC's turn waits for the GMs."""
    seats = [seat for seat in seats if seat.campaign.scene and seat.may_play]
    members = list(
        Member.objects.filter(
            Q(group=F("scene__turn")) | Q(group=F("scene__hidden_turn")),
            scene__campaign__in=[seat.campaign_id for seat in seats],
            scene__key=F("scene__campaign__scene"),
        )
        .select_related("scene", "character")
        .defer("scene__words", "character__notes", "character__gm_note")
    )
    for seat in seats:
        if not (here := [member for member in members if member.scene.campaign_id == seat.campaign_id]):
            continue
        up = [member.character for member in Stage(here[0].scene, list(here), True, seat.is_gm).up]
        if own := [each for each in up if each.seat_id in (seat.pk, None) and may_play(seat, each)]:
            who = listed([each.name for each in own]) if len(own) < 3 else f"{own[0].name} and others"
            seqs = Entry.objects.visible_to(seat).order_by("seq").values_list("seq", flat=True)
            # A kind at a time, so that each is the end of an index and nothing is sorted.
            seq = max(seqs.filter(kind=kind).last() or 0 for kind in GIVING_TURNS)
            sentence = f"It is your turn, as {who}"
            yield Item(seat, "turn", seq, sentence, _url_for(seat, own[0], "#story"), own[0])


def _posts(seats: Sequence[Seat]) -> Iterator[Item]:
    """Yield an item for each waiting whisper to these seats, or mention of them."""
    for seat in seats:
        for seq, post, is_whisper, author in addressed_to(seat):
            url = f"{reverse('table', args=[seat.campaign.key])}?at={post}#story"
            if is_whisper:
                yield Item(seat, "whisper", seq, f"{author} whispered to you", url)
            else:
                yield Item(seat, "mention", seq, f"{author} mentioned you", url)
