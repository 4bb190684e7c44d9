"""Nothing that was taken back returns, when changes, backups and restores come at random."""

import itertools
import random
import re

import pytest

from campaigns.models import Entry
from campaigns.services.seats import remove
from story.services import post
from story.striking import strike_words
from tests.backups.changing import choose, join, lose_the_database, on_disk, seated
from tests.cast import Member
from tests.factories import PASSWORD, UserFactory
from twofold.accounts.deleting import delete_account
from twofold.accounts.models import User
from twofold.backups import restoring
from twofold.backups.restoring import verify_log


class Club:
    """People who come, write and take things back at random, and what must be true of them."""

    def __init__(self, table, luck):
        self.table = table
        self.luck = luck
        self.numbers = itertools.count()
        self.passwords = {user.name: PASSWORD for user in User.objects.all()}
        self.writers = {}
        self.struck = set()
        self.out = set()
        self.deleted = set()

    def someone(self, **where):
        found = list(User.objects.filter(**where).exclude(name="Mara").order_by("pk"))
        return Member(self.luck.choice(found), self.table.key) if found else None

    def words(self):
        posts = Entry.objects.filter(kind="post", struck=None).order_by("seq")
        return {entry.words["text"]: entry.seq for entry in posts}

    def sign_up(self):
        user = UserFactory(name=f"Person {next(self.numbers)}")
        self.passwords[user.name] = PASSWORD
        join(self.table, user)

    def come_back(self):
        if member := self.someone(seats=None):
            join(self.table, member.user)
            self.out.discard(member.user.name)

    def write(self):
        if member := self.someone(seats__role="player"):
            text = f"canary{next(self.numbers)}x"
            member.do(post, text=text, audience=self.luck.choice(["table", "gm"]))
            self.writers[text] = member.user.name

    def strike(self):
        if words := list(self.words().items()):
            text, seq = self.luck.choice(words)
            self.table.gm.do(strike_words, seq=seq)
            self.struck.add(text)

    def change_password(self):
        if member := self.someone():
            self.passwords[member.user.name] = f"password {next(self.numbers)}"
            choose(member.user, self.passwords[member.user.name])

    def remove(self):
        if member := self.someone(seats__isnull=False):
            self.table.gm.do(remove, seat=member.seat.key)
            self.out.add(member.user.name)

    def delete(self):
        if member := self.someone():
            delete_account(user=member.user, strike=True, heirs={})
            self.deleted.add(member.user.name)
            self.struck |= {text for text, writer in self.writers.items() if writer == member.user.name}

    def act(self):
        acts = [self.sign_up, self.come_back, self.write, self.strike]
        acts += [self.change_password, self.remove, self.delete]
        self.luck.choices(acts, [3, 1, 8, 3, 3, 2, 1])[0]()

    def present(self):
        return set(self.words()), set(User.objects.values_list("name", flat=True)), set(seated())

    def check(self, words, accounts, members):
        """Given what the backup held: nothing has returned, and nothing else has gone."""
        assert self.present() == (
            words - self.struck,
            accounts - self.deleted,
            members - self.out - self.deleted,
        )
        assert self.struck.isdisjoint(word.decode() for word in re.findall(rb"canary\d+x", on_disk()))
        for user in User.objects.all():
            assert user.check_password(self.passwords[user.name]), user.name
        verify_log(self.table.campaign)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_returns_in_any_order(table, back_up, command, monkeypatch, seed):
    monkeypatch.setattr(restoring, "call_command", lambda *_, **__: None)  # These backups need no migrating.
    luck = random.Random(seed)
    club = Club(table, luck)
    backups = [(back_up(), club.present())]
    for _ in range(80):
        step = luck.random()
        if step < 0.15:
            backups.append((back_up(), club.present()))
        elif step < 0.3:
            if step < 0.2:
                lose_the_database()
            path, held = luck.choice(backups)
            command("restore", path)
            club.check(*held)
        else:
            club.act()
