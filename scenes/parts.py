"""The live parts of the list of scenes and of a scene's own page."""

from campaigns.live.parts import Reader, content, part
from scenes.views.preparing import list_context, scene_context


@part("scene_list", "scenes", keys=1)
def list_part(reader: Reader, number: str) -> str:
    """Draw one page of the list of scenes."""
    return content("scenes/list.html", list_context(reader.seat, number))


@part("scene_page", "scene", "cast", "roster", "notes", keys=1)
def scene_part(reader: Reader, scene: str) -> str:
    """Draw the content of a scene's page."""
    return content("scenes/scene.html", scene_context(reader.seat, scene))
