"""`python -m bench.prepare` readies a copy of a generated site for timing, and prints its keys as JSON."""

import json
import os
from typing import Any

import django


def prepare() -> dict[str, Any]:
    # Models can be imported only once Django is set up.
    from django.core.management import call_command

    call_command("migrate", verbosity=0)
    from bench.extras import ready

    return ready()


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twofold.settings")
    django.setup()
    print(json.dumps(prepare()))
