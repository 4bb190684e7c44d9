from math import cos, sin, tau

from campaigns.models import Seat
from scenes.clocks.models import Clock


def clocks_in_play(seat: Seat) -> list[Clock]:
    """The campaign's and the live scene's clocks that this seat can see."""
    return list(Clock.objects.visible_to(seat).during(seat.campaign.scene))


def clocks_of_scene(seat: Seat, scene: str) -> list[Clock]:
    return list(Clock.objects.visible_to(seat).filter(scene=scene))


def wedges(segments: int) -> list[str]:
    """SVG paths for a dial of radius 20 about the origin, clockwise from the top."""
    turns = [tau * n / segments for n in range(segments + 1)]
    rim = [f"{20 * sin(turn):.1f} {-20 * cos(turn):.1f}" for turn in turns]
    return [f"M0 0L{rim[n]}A20 20 0 0 1 {rim[n + 1]}Z" for n in range(segments)]


GLOBALS = {"clocks_in_play": clocks_in_play, "wedges": wedges}
