"""Putting a GM's controls into a drawn script."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs, urlsplit

from bs4.element import NavigableString, Tag
from markupsafe import Markup, escape

from campaigns.log.format import KEY
from campaigns.models import Seat
from common.macros import macros
from common.markdown.drawn import Control, has_class, html_of, is_secret, tree_of
from table.prep.asks import TERMS, asks_in
from table.prep.cues import Cue, Kind, is_passed_over, make_a_scene, parts_of_scenes, taken_by
from table.prep.lines import Known
from table.prep.marks import Marks
from table.prep.places import Place
from table.prep.script import Script
from world.sections import Opened
from world.tables.finding import Part, rolling_parts

_NOTE = re.compile(f"/notes/({KEY})/$")
_HOLD_NO_BUTTON = {"a", "summary", "h3", "h4", "h5", "h6"}


def with_controls(script: Script, page: Opened, place: Place) -> Markup:
    """Draw a page of a script, with a control at each cue, named roll and link to a table."""
    tree = tree_of(script.html(page))
    cues = script.find_cues(tree, (page.start, page.end))
    marks = Marks(script)
    drawn = macros("table/prep/_cues.html")
    seat = script.seat
    lesser = parts_of_scenes(script.headings, cues)
    for cue in cues:
        about = (seat, place.address, cue)
        match cue.kind:
            case Kind.SCENE:
                held = [] if cue.under in lesser else cues
                _add_start(tree, cue, held, marks, place._replace(part=page.asked_as))
            case Kind.QUOTE:
                _add_to_last_line(cue, drawn.read_aloud(*about, marks.post_of(cue)))
            case Kind.OPPONENTS:
                _replace_line(cue, drawn.opponents(*about, marks.are_in(cue, marks.target)))
            case Kind.CLOCK:
                _replace_line(cue, drawn.clock(*about, marks.clock_of(cue, marks.target)))
            case Kind.PICTURE:
                picture = cue.nodes[0].find_parent(class_="pinned") or cue.nodes[0]
                card = picture.wrap(tree.new_tag("span", attrs={"class": "cue picture"}))
                caption = card.img["alt"] if card.img else ""
                card.append(Control(drawn.show(*about, caption, marks.post_of(cue))))
    for run in runs_with_rolls(tree):
        run.replace_with(Control(_with_asks(str(run), script.known)))
    _add_rolls_to_links(tree, seat)
    return html_of(tree)


def _add_rolls_to_links(tree: Tag, seat: Seat) -> None:
    """Put Roll after each link to a table, and a place for its result after the link's paragraph."""
    links = []
    for link in tree.find_all("a", class_="link"):
        address = urlsplit(str(link["href"]))
        if (note := _NOTE.search(address.path)) and not has_class(link.parent or link, "embedded-from"):
            links.append((link, Part(note[1], parse_qs(address.query).get("at", [""])[0])))
    rolling = rolling_parts(seat, [part for _, part in links]) if links else set()
    for number, (link, part) in enumerate(links):
        if part in rolling:
            drawn = macros("table/prep/_cues.html")
            landing = f"prep-landed-{part.note}-{number}"
            link.insert_after(Control(drawn.roll(seat, part, link.text, landing)))
            (link.find_parent(["p", "li", "td"]) or link.parent or tree).append(
                Control(drawn.landing(landing))
            )


def _add_start(tree: Tag, cue: Cue, cues: list[Cue], marks: Marks, place: Place) -> None:
    """Put Start beside a heading. The title gets it only if what stands above any heading makes a scene."""
    script = marks.script
    heading = script.heading_at(cue.under)
    assert heading
    scene = marks.scene_of(cue)
    own = [each for each in cues if not each.under]
    is_offered = make_a_scene(taken_by(heading, script.headings, cues) if cue.nodes else own)
    drawn = macros("table/prep/_cues.html")
    start = drawn.start(script.seat, place.address, cue, scene, is_offered or cue.under == place.part)
    if cue.nodes:
        attributes = {"class": "cue-heading", "data-anchor": cue.under, "tabindex": "-1"}
        cue.nodes[0].wrap(tree.new_tag("header", attrs=attributes)).append(Control(start))
    elif is_offered:
        tree.insert(0, Control(drawn.title(heading.words, start)))


def _add_to_last_line(cue: Cue, control: Markup) -> None:
    """Put a control at the end of a quote's last paragraph, or else at the end of the quote."""
    quote = cue.nodes[0]
    assert isinstance(quote, Tag)
    last = quote.find_all(recursive=False)[-1]
    (last if last.name == "p" else quote).append(Control(control))


def _replace_line(cue: Cue, card: Markup) -> None:
    """Put a card in place of a line. A secret in the line stays, after the card."""
    for beside in (cue.nodes[0].previous_sibling, cue.nodes[-1].next_sibling):
        if isinstance(beside, Tag) and beside.name == "br":
            beside.extract()
    cue.nodes[0].insert_before(Control(card))
    for node in cue.nodes:
        if not is_secret(node):
            node.extract()


def runs_with_rolls(parent: Tag) -> Iterator[NavigableString]:
    """Yield the runs of text that may name a roll. A rating in bold joins the run that holds its terms."""
    for node in list(parent.contents):
        if isinstance(node, Tag):
            if not (is_passed_over(node) or node.name in _HOLD_NO_BUTTON):
                yield from runs_with_rolls(node)
        elif type(node) is NavigableString and ("[[/r" in node or TERMS.search(node)):
            before = node.previous_sibling
            if isinstance(before, Tag) and before.name in ("strong", "em") and TERMS.match(node.lstrip()):
                joined = NavigableString(before.extract().get_text() + node)
                node.replace_with(joined)
                yield joined
            else:
                yield node


def _with_asks(words: str, known: Known) -> Markup:
    """A run of text as HTML, with a button in place of each roll."""
    html = []
    reached = 0
    for ask in asks_in(words, known):
        if not ask.problem:
            html += [escape(words[reached : ask.start]), macros("table/prep/_cues.html").ask(ask)]
            reached = ask.end
    return Markup().join([*html, words[reached:]])
