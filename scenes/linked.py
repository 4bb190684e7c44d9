from scenes.models import Scene
from world.index import register
from world.links import Kind

register(Kind("scene", Scene, "scene", Scene.objects.visible_to, texts=("words",)))
