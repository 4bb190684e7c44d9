"""`python -m bench.generate ENTRIES [SEED]` plays a campaign into the site that the environment names."""

import os
import sys

import django


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twofold.settings")
    django.setup()
    # Models can be imported only once Django is set up.
    from django.core.management import call_command

    from bench.campaign import play

    call_command("migrate", verbosity=0)
    print(play(int(sys.argv[1]), seed=int(sys.argv[2]) if sys.argv[2:] else 1).key)


if __name__ == "__main__":
    main()
