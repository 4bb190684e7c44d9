from campaigns.live.parts import Reader, part
from common.macros import macros
from scenes.clocks.jinja import clocks_in_play


@part("clocks", "clocks", "scene", personal_to=lambda campaign_id: ())
def clocks(reader: Reader) -> str:
    """Draw the clocks in play: the bar, its small form, and their list on a GM's Ask card."""
    drawn = macros("scenes/clocks/_clocks.html")
    in_play = clocks_in_play(reader.seat)
    choice = drawn.choice(in_play) if reader.seat.may_run else ""
    return str(drawn.bar(reader.seat, in_play) + drawn.small(in_play) + choice)
