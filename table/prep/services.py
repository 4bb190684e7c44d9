"""Acting on a line of prep. Each is read again from the text as it stands, so a changed one is refused."""

from functools import partial

from campaigns.access import anyone_in
from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.pictures.places import picture_for
from common import text
from common.errors import Conflict, Refused
from common.markdown.drawn import open_words
from common.markdown.outline import Heading, slug
from common.text import Edit
from scenes.clocks.services import add_clock
from scenes.kinds import UNTITLED
from scenes.maps import services as maps
from scenes.maps.models import Map
from scenes.models import Scene
from scenes.services import cast, scenes
from story.narrating import narrate
from table.prep.aloud import said_by
from table.prep.cues import Cue, Kind, taken_by, without_number
from table.prep.kinds import PictureShown
from table.prep.marks import Marks
from table.prep.places import Place
from table.prep.script import Script
from world.pins import maps_among
from world.services import note_for

_CHANGED = "That line has just changed, so nothing was done. Look at it again."


class _Section:
    """A heading's section of a script, and what can be done with its cues."""

    def __init__(self, pen: Pen, script: Script, heading: Heading, *, whole: bool) -> None:
        """Read the section, `whole` or only up to its first lesser heading."""
        self.pen = pen
        self.script = script
        self.heading = heading
        self.marks = Marks(script)
        span = (heading.start, heading.end) if whole else script.own_part(heading)
        read = partial(script.cues_in, span)
        is_slow = span[1] - span[0] > text.PAGE
        self.cues, self.as_heard = pen.without_lock((script.text, span), read) if is_slow else read()
        if [cue.kind for cue in self.cues] != [cue.kind for cue in self.as_heard]:
            raise Conflict("A link here reads differently for the players. Write its name as plain words.")

    def cue(self, line: str = "", kind: Kind | None = None) -> Cue:
        """The cue under the heading that has this hash or kind. Refuses if there is none."""
        for cue in self.cues:
            if cue.under == self.heading.anchor and (cue.line == line or cue.kind is kind):
                return cue
        raise Conflict(_CHANGED)

    def heard(self, cue: Cue) -> Cue:
        """A cue in the words that the table may hear."""
        return next(heard for seen, heard in zip(self.cues, self.as_heard, strict=True) if seen is cue)

    def scene(self, *, filled: bool = True, starting: bool = False) -> Scene:
        """The heading's scene, which is prepared if there is none. Players get none of the prose."""
        cue = self.cue(kind=Kind.SCENE)
        if not (scene := self.marks.scene_of(cue)):
            words = without_number(open_words(self.heard(cue).nodes)) if cue.nodes else cue.words
            title = words[: text.NAME].strip() or UNTITLED
            scene = scenes.prepare_scene(self.pen, title=title, joining=cast.party(self.pen))
            self.marks.add(cue, [scene.key])
        if filled and not scene.started:
            self._fill(scene, starting=starting)
        return scene

    def target(self) -> str:
        """The key of the scene that opponents and maps go to. With none live, the heading's starts, bare."""
        if not self.marks.target:
            scenes.start_scene(self.pen, scene=self.scene(filled=False).key)
        return self.marks.target

    def _fill(self, scene: Scene, *, starting: bool) -> None:
        """Give a scene that has yet to start the section's first open picture, opponents and clocks."""
        taken = taken_by(self.heading, self.script.headings, self.cues)
        pictures = [cue for cue in taken if cue.kind is Kind.PICTURE and not cue.secret]
        self._give_pictures(scene, pictures, starting=starting)
        for cue in taken:
            if cue.kind is Kind.OPPONENTS:
                self.bring_in(cue, scene.key)
            elif cue.kind is Kind.CLOCK:
                self.start_clock(cue, scene.key)

    def _give_pictures(self, scene: Scene, cues: list[Cue], *, starting: bool) -> None:
        """Give a scene the first picture with covers or pins as its map, and the first other as its banner.

        If it is `starting` with no map, a picture that is new to the table may be one, so it waits for a GM.
        A caption that names the banner settles both.
        """
        pen = self.pen
        named = next((cue.words for cue in cues if cue.is_banner), "")
        pictures = [cue.words for cue in cues if cue.words != named]
        chosen = Map.objects.filter(scene=scene).values_list("picture", flat=True).first()
        if chosen is None:
            ready = maps_among(pictures, pen.seat)
            if chosen := next((key for key in pictures if key in ready), None):
                maps.set_map(pen, scene=scene.key, picture=chosen)
        first = named or next((key for key in pictures if key != chosen), "")
        if scene.picture or not (first and picture_for(pen.seat, first)):
            return
        if starting and not (named or chosen is not None or picture_for(anyone_in(pen.campaign), first)):
            maps.set_map(pen, scene=scene.key, picture=first, shown=False)
        else:
            scenes.edit_scene(pen, scene=scene.key, edit=Edit("picture", first))

    def bring_in(self, cue: Cue, scene: str) -> None:
        """Add a line's opponents to a scene, unless they are in it."""
        opponents = self.heard(cue).opponents
        if opponents and not self.marks.are_in(cue, scene):
            added = cast.add_to_cast(self.pen, scene=scene, joining=[opponents])
            self.marks.add(cue, [member.character.key for member in added])

    def start_clock(self, cue: Cue, scene: str) -> None:
        """Start a line's clock for a scene, or with none for the campaign, unless it is running."""
        clock = self.heard(cue).clock
        if clock and not self.marks.clock_of(cue, scene):
            size = str(clock.segments)
            started = add_clock(self.pen, name=clock.name, segments=size, hidden=cue.secret, scene=scene)
            self.marks.add(cue, [started.key])

    def read_aloud(self, cue: Cue, after: str) -> None:
        """Post a quote as narration. It is posted again only `after` the seq of its last post."""
        last = self.marks.post_of(cue)
        if last is None or str(last) == after:
            said = said_by(self.heard(cue), self.as_heard, self.pen.seat)
            self.marks.add(cue, [narrate(self.pen, said, source=self.script.source).seq])

    def show(self, cue: Cue) -> None:
        """Raise a picture on every page. The first time, it is also posted, without its name or caption."""
        if not self.pen.campaign.pictures.filter(key=cue.words).exists():
            raise Conflict("That picture is no longer here.")
        if (post := self.marks.post_of(cue)) is None:
            post = narrate(self.pen, f"![](picture:{cue.words})", source=self.script.source).seq
            self.marks.add(cue, [post])
        self.pen.append(PictureShown(post=post, picture=cue.words))


def use_line(pen: Pen, *, place: Place, line: str, after: str = "", as_map: bool = False) -> None:
    """Do what the line with this hash says. The place's part is the anchor of the heading above it."""
    pen.require(Role.GM)
    script = Script(pen.seat, place.source_for(pen.seat))
    if not (heading := script.heading_at(place.part)):
        raise Conflict(_CHANGED)
    section = _Section(pen, script, heading, whole=False)
    cue = section.cue(line)
    match cue.kind:
        case Kind.SCENE:
            scene = _Section(pen, script, heading, whole=True).scene(starting=True)
            scenes.start_scene(pen, scene=scene.key)
        case Kind.OPPONENTS:
            section.bring_in(cue, section.target())
        case Kind.CLOCK:
            section.start_clock(cue, section.marks.target)
        case Kind.QUOTE:
            section.read_aloud(cue, after)
        case Kind.PICTURE if as_map:
            maps.set_map(pen, scene=section.target(), picture=cue.words)
        case Kind.PICTURE:
            section.show(cue)


def prepare_from(pen: Pen, *, note: str, heading: str = "") -> Scene:
    """The scene of a note's heading, or with none of the whole note. It is prepared if it has not been."""
    pen.require(Role.GM)
    script = Script(pen.seat, note_for(pen.seat, note))
    wanted = slug(heading)
    named = [each for each in script.headings if slug(each.words) == wanted]
    named += [each for each in script.headings if slug(without_number(each.words)) == wanted]
    if heading.strip() and not named:
        raise Refused(f"That note has no heading “{heading[: text.NAME]}”.", field="heading")
    return _Section(pen, script, named[0] if heading.strip() else script.top, whole=True).scene()
