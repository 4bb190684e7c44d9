from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db.models import ManyToOneRel, QuerySet

from campaigns.access import Person
from campaigns.log.pen import Pen, writing
from campaigns.log.wake import wake
from campaigns.models import Campaign, Receipt, Role, Rules, Seat
from common import db, text
from common.errors import Refused
from common.text import Edit

SWITCHES = ("real_dice", "fumble_marks", "charge_advances")
_DELETE_BATCH = 500


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def clean_setting(field: str, value: str) -> str:
    if field == "name":
        return text.clean(value, field=field, required=True)
    if field == "description":
        return text.clean(value, field=field, limit=text.PAGE)
    if field == "rules":
        return text.one_of(value, Rules.values, field=field)
    if field == "time_zone":
        if value not in time_zones():
            raise Refused("That is not a time zone. Pick one such as Europe/Paris or UTC.", field=field)
        return value
    text.one_of(field, SWITCHES, field="setting")
    return text.one_of(value, ("on", "off"), field="value")


def create_campaign(
    *, user: Person, name: str, description: str = "", time_zone: str = "UTC", rules: str = "both"
) -> Seat:
    """Returns the GM's seat."""
    given = {"name": name, "description": description, "time_zone": time_zone, "rules": rules}
    settings = {field: clean_setting(field, value) for field, value in given.items()}
    with db.atomic():
        campaign = Campaign.objects.create(**settings)
        seat = campaign.seats.create(user_id=user.pk, name=user.get_username(), role=Role.GM.value)
        Pen(seat).append("campaign.create", {"rules": rules}, words={"name": campaign.name})
    return seat


def change_setting(pen: Pen, *, edit: Edit) -> None:
    pen.require(Role.GM)
    value = clean_setting(edit.field, edit.value)
    stored = getattr(pen.campaign, edit.field)
    now = ("on" if stored else "off") if edit.field in SWITCHES else stored
    if not text.is_change(now, value, edit.was):
        return
    db.update(pen.campaign, **{edit.field: value == "on" if edit.field in SWITCHES else value})
    if edit.field in ("name", "description"):
        pen.append("campaign.edit", {"field": edit.field}, words={"text": value})
    else:
        pen.append("campaign.edit", {"field": edit.field, "before": now, "after": value})


def set_archived(pen: Pen, *, archived: bool) -> None:
    pen.require(Role.GM)
    if archived != pen.campaign.archived:
        db.update(pen.campaign, archived=archived)
        pen.append("campaign.archive", {"archived": archived})


def delete_campaign(*, user: Person, campaign: str, typed_name: str) -> None:
    with writing(user, campaign, Role.GM) as pen:
        if text.name_key(typed_name) != text.name_key(pen.campaign.name):
            raise Refused(f"Type “{pen.campaign.name}” to delete this campaign.", field="name")
        mark_for_deletion(pen.campaign)
    purge(pen.campaign)


def mark_for_deletion(campaign: Campaign) -> None:
    """Put a campaign out of everyone's reach, ready for `purge`."""
    db.update(campaign, deleting=True)
    campaign.seats.update(user=None)
    campaign.invites.all().delete()
    wake(campaign.pk)


def _delete_in_batches(rows: QuerySet[Any]) -> None:
    while batch := list(rows.order_by().values_list("pk", flat=True)[:_DELETE_BATCH]):
        with db.atomic():
            rows.model._base_manager.filter(pk__in=batch).delete()


def purge(campaign: Campaign) -> None:
    """In batches, so that a long log does not hold up other tables' rolls."""
    _delete_in_batches(Receipt.objects.filter(seat__campaign=campaign))
    for relation in Campaign._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            _delete_in_batches(relation.field.model._base_manager.filter(**{relation.field.name: campaign}))
    with db.atomic():
        campaign.delete()
