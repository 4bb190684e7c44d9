"""The campaign that is wandered in: the sample and d2, with two players seated and secrets planted."""

from django.db.models import CharField
from django.db.models.functions import Cast

from campaigns.models import Role
from scenes.clocks.services import add_clock
from scenes.services import cast, extras, scenes
from story.services import post
from tests.cast import Member
from tests.factories import UserFactory
from tests.samples import play_both_games
from twofold.accounts.models import User
from world.services import add_note


class Game:
    def __init__(self):
        # Each seed of a long run has new people, so the last seed's give up their names.
        User.objects.update(name=Cast("pk", CharField()), name_key=Cast("pk", CharField()))
        mara = UserFactory(name="Mara")
        self.campaign = play_both_games(mara)
        self.gm = Member(mara, self.campaign.key)
        empty = self.campaign.seats.filter(role=Role.PLAYER.value).order_by("pk")
        self.players = [self._seat(seat, name) for seat, name in zip(empty, ("Pia", "Otto"), strict=True)]
        self.secrets = self._plant()

    def _seat(self, seat, name):
        seat.user = UserFactory(name=name)
        seat.name = name
        seat.save()
        return Member(seat.user, self.campaign.key)

    def _plant(self):
        """Returns each secret's word, with a way to ask whether the GM has since shown it on purpose."""
        gm = self.gm
        campaign = self.campaign
        campaign.refresh_from_db()
        odo = campaign.characters.get(seat=self.players[0].seat)
        spy = extras.from_line(gm.seat, "Zyzspy: Stealth 2d10, Might 3, Health 4/4", "hidden")
        gm.do(cast.add_to_cast, scene=campaign.scene, joining=[spy])
        gm.do(add_clock, name="Zyzclock", segments="4", hidden=True)
        gm.do(scenes.prepare_scene, title="Zyzscene")
        gm.do(add_note, title="The informer", body="It is Zyznote.", audience="gm")
        body = "High at noon.\n\n> [!secret]\n> Zyzblock"
        tides = gm.do(add_note, title="Tides", body=body, audience="table")
        gm.do(post, text="/w Pia Zyzwhisper")
        gm.post("edit_character", odo, field="gm_note", value="Zyzaside")
        roll = gm.roll(odo, "Notice", task="Zyzroll", seen_by="blind")

        def shown(things, **named):
            return lambda: any(things.visible_to(each.seat).filter(**named).exists() for each in self.players)

        return {
            "Zyzspy": shown(campaign.characters, name__contains="Zyzspy"),
            "Zyzclock": shown(campaign.clocks, name__contains="Zyzclock"),
            "Zyzscene": shown(campaign.scenes, title__contains="Zyzscene"),
            "Zyznote": shown(campaign.notes, text__contains="Zyznote"),
            "Zyzroll": shown(campaign.entries, seq=roll.seq),
            "Zyzblock": tides.reveals.exists,
            **dict.fromkeys(("Zyzwhisper", "Zyzaside"), lambda: False),
        }

    def secrets_from(self, name):
        return [word for word in self.secrets if name != "Mara" and (name, word) != ("Pia", "Zyzwhisper")]

    def forget_told_secrets(self, gm_posts):
        """A secret is one no longer once the GM has shown its thing, or has written its word in the open."""
        lines = [
            line
            for each in gm_posts
            for name, value in each.fields
            if not name.startswith("was")
            for line in value.splitlines()
            if not line.startswith(">")
        ]
        self.secrets = {
            word: is_shown
            for word, is_shown in self.secrets.items()
            if not is_shown() and not any(word in line for line in lines)
        }
