"""Changes to a site between backups, and what it then holds."""

from django.contrib.auth.hashers import make_password
from django.db import connection

from campaigns.models import Seat
from campaigns.services.invites import accept_invite, create_invite
from tests.cast import Member
from twofold.accounts.models import User
from twofold.accounts.services import set_password
from twofold.backups import files, taken_back_file


def join(table, user, **link):
    accept_invite(user=user, code=table.gm.do(create_invite, role="player", **link).code, moving=True)
    return Member(user, table.key)


def choose(user, password):
    set_password(user=User.objects.get(pk=user.pk), hashed=make_password(password))


def signs_in(name, password):
    return User.objects.named(name).get().check_password(password)


def seated():
    return dict(Seat.objects.exclude(user=None).values_list("name", "role"))


def on_disk():
    return files.database().read_bytes() + taken_back_file.path().read_bytes()


def lose_the_database():
    connection.close()
    files.database().unlink()
