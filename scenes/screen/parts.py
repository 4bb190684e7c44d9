from django.template.loader import render_to_string

from campaigns.live.parts import Reader, content, part
from scenes.screen import pairing, showing


@part("screen", "log", personal_to=lambda campaign_id: ())
def screen(reader: Reader) -> str:
    return render_to_string("screen/_showing.html", showing.context(reader.seat.campaign))


@part("screens", "screens")
def screens(reader: Reader) -> str:
    return content("screen/screens.html", pairing.context(reader.seat))
