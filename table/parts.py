"""The live parts of the table and the roster."""

from django.db.models import F

from campaigns.access import require
from campaigns.live.parts import Reader, content, part
from campaigns.models import Role
from characters.access import character_for, may_play, rows_of, sheet_for
from characters.parts import player_of, tracker_for
from characters.statements import effects_and_row
from common.errors import Missing
from common.macros import macros
from rolls.rows import SheetRows
from scenes.models import Member
from table.context import Table
from table.views import settings
from table.views.roster import party_context


def _by_role(campaign_id: int, *keys: str) -> tuple[()]:
    """Name no seat, so that a part is drawn only once for each role."""
    return ()


def _sheet(table: Table) -> str:
    """Draw the sheet of the table's open character."""
    return str(macros("table/_sheet.html").sheet(table))


@part("sheet", "sheet:*", "roster", "entry", "scene", "notes", keys=1)
def sheet(reader: Reader, character: str) -> str:
    """Draw a character's sheet at the table."""
    return _sheet(Table(reader, character))


@part("rating", "mark:*:*", keys=2, personal_to=player_of)
def rating(reader: Reader, character: str, row: str) -> str:
    """Draw the ability on which a fumble mark came or went. If the roll named no row, draw them all."""
    table = Table(reader, character)
    seat = reader.seat
    found = sheet_for(seat, character)
    drawn = macros("table/_ratings.html")
    plays = may_play(seat, found)
    if row:
        rows = SheetRows(effects_and_row(found, row))
        marked = [rated for rated in rows.abilities if rated.key == row]
    else:
        rows = SheetRows(rows_of(found))
        marked = [*rows.abilities, rows.anything_else]
    return "".join(drawn.rating(table, found, rows, rated, plays) for rated in marked)


@part("difficulty", "difficulty", personal_to=_by_role)
def difficulty(reader: Reader) -> str:
    """Draw the table's difficulty control."""
    return str(macros("table/_sheet.html").difficulty(Table(reader)))


@part("no_sheet", "roster", "notes")
def no_sheet(reader: Reader) -> str:
    """What stands at the table until the reader has a character."""
    table = Table(reader)
    if table.character:
        raise Missing
    return _sheet(table)


@part("own_sheet", "roster", keys=1)
def own_sheet(reader: Reader, character: str) -> str:
    """Draw nothing, but be gone once the table's own address would open another sheet for this reader."""
    own = Table(reader).character
    if not own or own.key != character:
        raise Missing
    return ""


@part("box", "roster", "seats", "cast", "scene", optional_keys=1)
def box(reader: Reader, character: str = "") -> str:
    """Draw the box in which posts and rolls are typed."""
    return str(macros("table/_boxes.html").box(Table(reader, character)))


@part("ask_card", "scene", "cast", "roster", "seats", "sheet", optional_keys=1)
def ask_card(reader: Reader, character: str = "") -> str:
    """Draw what a GM's Ask card holds. It also offers the character whose sheet is open."""
    require(reader.seat, Role.GM)
    return str(macros("table/_ask.html").fields(Table(reader, character)))


@part("banner", "scene", "map", "roster", "notes")
def banner(reader: Reader) -> str:
    """Draw the live scene's banner."""
    return str(macros("table/_scene.html").banner(Table(reader)))


def _whose_turn(campaign_id: int) -> list[int | None]:
    """The seat ids of the characters who have the table's turn, with None for an NPC."""
    live = Member.objects.filter(scene__campaign_id=campaign_id, scene__key=F("scene__campaign__scene"))
    return list(live.filter(group=F("scene__turn")).values_list("character__seat", flat=True))


@part("turn", "scene", "cast", "turn", "roster", "critical", "entry", personal_to=_whose_turn)
def turn(reader: Reader) -> str:
    """The two lines that say who is up, in the banner and over the cast, and a GM's buttons for the scene."""
    drawn = macros("table/_scene.html")
    table = Table(reader)
    return str(drawn.up(table) + drawn.actions(table) + drawn.round(table))


@part("terms", "scene", "difficulty", personal_to=_by_role)
def terms(reader: Reader) -> str:
    """Draw the scene's terms: its difficulty and target."""
    return str(macros("table/_scene.html").terms(Table(reader)))


@part("cast", "scene", "cast", "roster", "entry", "notes")
def cast(reader: Reader) -> str:
    """Draw the live scene's cast."""
    return str(macros("table/_cast.html").cast(Table(reader)))


@part("aim", "scene", "cast", "roster", "sheet")
def aim(reader: Reader) -> str:
    """Draw the card that opens on a face."""
    return str(macros("table/_aim.html").card(Table(reader)))


@part("member", "sheet:*", keys=1, personal_to=player_of)
@part("marked_member", "fumbled:*", keys=1, personal_to=player_of)
def member(reader: Reader, character: str) -> str:
    """Draw one character's row of the cast.

    Only a GM's row shows fumble marks, so only a GM's page follows them.
    """
    table = Table(reader)
    found = table.member(character)
    return str(macros("table/_cast.html").member(table, found, table.sheets([found])[found.character_id]))


@part("gauge", "tracker:*:*", keys=2, personal_to=_by_role)
def gauge(reader: Reader, character: str, row: str) -> str:
    """A tracker in a row of the cast."""
    seat = reader.seat
    if not (seat.is_gm or seat.campaign.scene):
        return ""
    found = tracker_for(reader, character, row)
    drawn = macros("characters/_trackers.html")
    return str(drawn.tracker(seat, found.character, found, seat.may_run, in_cast=True))


@part("party", "roster", "seats", "discord", "entry")
def party(reader: Reader) -> str:
    """Draw the content of the roster page."""
    return content("table/party.html", party_context(reader))


@part("card", "sheet:*", keys=1, personal_to=player_of)
def card(reader: Reader, character: str) -> str:
    """Draw one character's card."""
    return str(macros("table/_card.html").card(reader.seat, character_for(reader.seat, character)))


@part("settings", "discord", "seats")
def settings_page(reader: Reader) -> str:
    require(reader.seat, Role.GM)
    return content("table/settings.html", settings.context(reader.seat))
