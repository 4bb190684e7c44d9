"""`python -m bench.generate ENTRIES [SEED [story]]` plays a campaign into the environment's site."""

import os
import sys

import django


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twofold.settings")
    django.setup()
    # Models can be imported only once Django is set up.
    from django.core.management import call_command

    from bench.campaign import Game, play
    from bench.story import StoryGame

    call_command("migrate", verbosity=0)
    seed = int(sys.argv[2]) if sys.argv[2:] else 1
    print(play(int(sys.argv[1]), seed=seed, game_type=StoryGame if sys.argv[3:] else Game).key)


if __name__ == "__main__":
    main()
