from world.prose import cover_of, page_prose, prose
from world.sections import opened

GLOBALS = {"prose": prose, "page_prose": page_prose, "cover_of": cover_of, "opened": opened}
