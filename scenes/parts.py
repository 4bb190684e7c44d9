"""The live parts of the table and the party screen."""

from django.http import Http404
from django.template.loader import render_to_string

from campaigns.live.parts import Reader, content, part
from characters.access import character_for
from characters.parts import player_of
from common.macros import macros
from scenes.views.party import party_context
from scenes.views.table import sheet_context


@part("sheet", "sheet:*", "roster", "entry")
def sheet(reader: Reader, character: str) -> str:
    return render_to_string("scenes/_sheet_and_box.html", sheet_context(reader, character))


@part("no_sheet", "roster", "sessions")
def no_sheet(reader: Reader) -> str:
    """What stands at the table until the reader has a character."""
    context = sheet_context(reader)
    if context["character"]:
        raise Http404
    return render_to_string("scenes/_sheet_and_box.html", context)


@part("saying")
def saying(reader: Reader) -> str:
    return render_to_string("scenes/_saying.html", {"seat": reader.seat})


@part("party", "roster", "seats", "discord", "entry")
def party(reader: Reader) -> str:
    return content("scenes/party.html", party_context(reader))


@part("card", "sheet:*", personal_to=player_of)
def card(reader: Reader, character: str) -> str:
    return str(macros("scenes/_card.html").card(reader.seat, character_for(reader.seat, character)))
