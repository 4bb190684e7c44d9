from world.heroes.reading import hero_of, heroes_in
from world.prose import cover_of, page_prose, prose
from world.sections import opened
from world.threads.ticking import with_threads

GLOBALS = {
    "prose": prose,
    "page_prose": page_prose,
    "cover_of": cover_of,
    "heroes_in": heroes_in,
    "hero_of": hero_of,
    "opened": opened,
    "with_threads": with_threads,
}
