"""The `twofold` command. Whatever it does not do itself goes to Django."""

import atexit
import gc
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper

from common.release import VERSION

HELP = """\
Twofold: character sheets, dice and a checkable history for the 2dX and d2 rule sets.

usage: twofold COMMAND [options]
With uvx or pipx run, keep the start of your line and change what follows twofold.

  serve [--lan]         Serve the site. --lan lets phones on this network in.
  serve --url ADDRESS   Serve it behind a tunnel or proxy that has this address.
  demo                  Serve a sample campaign on throwaway data.
  runserver             Serve with debug pages, and start again when the code changes.
  adduser NAME          Make an account, and print a link for choosing its password.
  reset-password NAME   Print a link for choosing a new password.
  token NAME            Print a new API token for that account.
  verify FILE           Recheck a downloaded log. Needs no database.
  backup FILE           Save the whole site, also while it is being served.
  restore FILE          Put a backup in place of the site.
  move                  Copy an SQLite site to PostgreSQL.
  mark-restored         After pg_restore: sign everyone out and note it in each log.

twofold COMMAND --help explains one, and twofold help lists Django's commands too.

Settings, from the environment:
  TWOFOLD_DATA_DIR           Where the database and the secret key are kept.
  TWOFOLD_URL                The public address, such as https://example.org/rpg/.
  TWOFOLD_SIGNUP             open or invite.
  TWOFOLD_ROLLS_PER_MINUTE   The limit for each seat, or 0 for none.
  TWOFOLD_PROXIES            Proxies on other machines whose X-Forwarded-For is trusted.
  DATABASE_URL               PostgreSQL in place of SQLite.
"""
_HYPHENATED = {"reset-password": "reset_password", "mark-restored": "mark_restored"}
_SERVERS = ("serve", "demo", "runserver")
# These work on a site that has never been served.
_NEED_TABLES = ("adduser", "reset_password", "token")


def main() -> None:
    """Run the `twofold` command: print help, verify a file, or hand over to Django."""
    words = 3 if sys.argv[1:2] == ["help"] else 2
    arguments = [_HYPHENATED.get(each, each) for each in sys.argv[1:words]]
    arguments += sys.argv[words:]
    if arguments in ([], ["-h"], ["--help"]):
        sys.stdout.write(HELP)
        return
    if arguments in (["--version"], ["version"]):  # Django would give its own.
        print(VERSION)
        return
    if arguments[0] == "verify":
        from campaigns.log import verify_file  # Here, so that other commands start sooner.

        sys.exit(verify_file.main(arguments[1:]))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twofold.settings")
    if isinstance(sys.stdout, TextIOWrapper):  # Not every terminal can show a QR code, or every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    os.umask(0o077)  # The database and its backups hold every secret of every table.
    if arguments[0] not in _SERVERS:
        # A command makes little but modules, and searching them for garbage takes a quarter of its time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    with ExitStack() as stack:
        if arguments[0] == "demo":
            folder = tempfile.TemporaryDirectory(prefix="twofold-demo-", ignore_cleanup_errors=True)
            os.environ.update(TWOFOLD_DATA_DIR=stack.enter_context(folder), DATABASE_URL="")
        with plain_errors():
            _run_django(arguments)


def _run_django(arguments: list[str]) -> None:
    """Run a management command, first setting a server's address and migrating if it needs that."""
    # Imported late, so that `verify` and `--help` neither load Django nor make a data folder.
    import django
    from django.conf import settings
    from django.core.management import execute_from_command_line

    from twofold.serving import reach

    wants_help = "-h" in arguments or "--help" in arguments
    if arguments[0] in _SERVERS and not wants_help:
        reach.set_from_options(arguments[0], arguments[1:])
    settings.INSTALLED_APPS  # noqa: B018 - Django would put off reporting a bad setting, then mislead.
    if arguments[0] in _NEED_TABLES and not wants_help:
        django.setup()
        from twofold.backups.upkeep import migrate  # It needs the models.

        migrate()
    execute_from_command_line(["twofold", *arguments])


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn an error that a host can mend into a sentence and exit status 1, with no traceback."""
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError
    from django.db import DatabaseError

    from common.errors import Refused

    try:
        yield
    except (CommandError, ImproperlyConfigured, Refused, DatabaseError) as error:
        if "--traceback" in sys.argv:
            raise
        said = str(error)
        if isinstance(error, DatabaseError):
            first_line = said.partition("\n")[0]
            said = f"The database cannot be used: {first_line.rstrip('.')}."
        print(said, file=sys.stderr, flush=True)
        sys.exit(1)
