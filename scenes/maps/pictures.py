from campaigns.pictures.places import used_in
from scenes.maps.models import Map

used_in(Map, "picture", seen=Map.objects.visible_to)
