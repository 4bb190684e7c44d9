from scenes.models import Scene
from world.links import Kind, register

register(
    Kind(
        "scene",
        Scene,
        "scene",
        Scene.objects.visible_to,
        texts=("words",),
        like_a_note=True,
        masks=lambda scene: True,
    )
)
