import factory

from campaigns.models import Role, Seat
from campaigns.services.campaigns import create_campaign
from common.text import name_key
from twofold.accounts.models import User

PASSWORD = "salt and tide"


class UserFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User

    name = factory.Sequence("Person {}".format)
    name_key = factory.LazyAttribute(lambda user: name_key(user.name))
    password = factory.django.Password(PASSWORD)


class GMSeatFactory(factory.Factory):
    """A new campaign, made through the service so that its log starts properly."""

    class Meta:
        model = create_campaign

    user = factory.SubFactory(UserFactory)
    name = "The Salt Marches"


class SeatFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Seat

    user = factory.SubFactory(UserFactory)
    name = factory.SelfAttribute("user.name")
    role = Role.PLAYER.value
