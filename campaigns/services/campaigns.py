import time
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db.models import CASCADE, ManyToOneRel, QuerySet

from campaigns import gate
from campaigns.access import Person
from campaigns.kinds import CampaignArchived, CampaignStarted, SettingChanged
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.log.wake import wake
from campaigns.models import Accent, Campaign, Receipt, Role, Rules, Seat
from campaigns.pictures.places import chosen
from common import db, text
from common.errors import Refused
from common.jobs.running import progress
from common.text import Edit

SWITCHES = ("real_dice", "fumble_marks", "charge_advances", "apply_at_once")
BUDGETS = ("starting_steps", "starting_pips")
MAX_BUDGET = 99
# Free text, which goes in an entry's words.
WRITTEN = ("name", "description", "critical_text", "fumble_text")
_DELETE_BATCH = 100
# Between the transactions of a long job, so that a waiting roll gets the database.
PAUSE_SECONDS = 0.002


@cache  # Finding them searches the disk, which takes over half as long as the settings page.
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def clean_setting(field: str, value: str) -> str:
    """Check a typed value for the named campaign setting, and return it as clean text."""
    if field == "name":
        return text.clean(value, field=field, required=True)
    if field == "description":
        return text.clean(value, field=field, limit=text.PAGE, multiline=True)
    if field in WRITTEN:
        return text.clean(value, field=field, limit=text.LINE)
    if field in BUDGETS:
        return str(text.whole_number(value, field=field, low=0, high=MAX_BUDGET))
    if field == "accent":
        return text.one_of(value, Accent.values, field=field)
    if field == "rules":
        return text.one_of(value, Rules.values, field=field)
    if field == "time_zone":
        if value not in time_zones():
            raise Refused("That is not a time zone. Pick one such as Europe/Paris or UTC.", field=field)
        return value
    text.one_of(field, SWITCHES, field="setting")
    return text.one_of(value, ("on", "off"), field="value")


def create_campaign(
    *,
    user: Person,
    name: str,
    description: str = "",
    time_zone: str = "UTC",
    rules: str = "both",
    accent: str = Accent.SEA.value,
) -> Seat:
    """Start a campaign with this person as its GM, and return their seat."""
    given = {
        "name": name,
        "description": description,
        "time_zone": time_zone,
        "rules": rules,
        "accent": accent,
    }
    settings = {field: clean_setting(field, value) for field, value in given.items()}
    with db.atomic():
        campaign = Campaign.objects.create(**settings)
        seat = campaign.seats.create(user_id=user.pk, name=user.get_username(), role=Role.GM.value)
        gate.admit(seat, campaign.description, field="description", readers=TABLE)
        Pen(seat).append(CampaignStarted(rules=rules), words={"name": campaign.name})
    return seat


def change_setting(pen: Pen, *, edit: Edit) -> None:
    pen.require(Role.GM)
    if edit.field == "description":
        edit = edit.merged_with(pen.campaign.description)
    is_cover = edit.field == "cover"
    value = chosen(pen.seat, edit.value, field="cover") if is_cover else clean_setting(edit.field, edit.value)
    stored = getattr(pen.campaign, edit.field)
    now = ("on" if stored else "off") if edit.field in SWITCHES else str(stored)
    if not text.is_change(now, value, edit.was):
        return
    if edit.field == "description":
        value = gate.admit(pen.seat, value, field=edit.field, readers=TABLE, before=now)
    typed = value == "on" if edit.field in SWITCHES else int(value) if edit.field in BUDGETS else value
    gate.update(pen.campaign, **{edit.field: typed})
    if edit.field in WRITTEN:
        pen.append(SettingChanged(field=edit.field), words={"text": value})
    elif is_cover:
        pen.append(SettingChanged(field=edit.field))
    else:
        pen.append(SettingChanged(field=edit.field, before=now, after=value))


def set_archived(pen: Pen, *, archived: bool) -> None:
    pen.require(Role.GM)
    if archived != pen.campaign.archived:
        db.update(pen.campaign, archived=archived)
        pen.append(CampaignArchived(archived=archived))


def delete_campaign(pen: Pen, *, typed_name: str) -> None:
    """Mark the campaign for deletion if its name was typed. Call `purge` once this has committed."""
    pen.require(Role.GM)
    if text.name_key(typed_name) != text.name_key(pen.campaign.name):
        raise Refused(f"Type “{pen.campaign.name}” to delete this campaign.", field="name")
    mark_for_deletion(pen.campaign)


def mark_for_deletion(campaign: Campaign) -> None:
    """Put a campaign out of everyone's reach, ready for `purge`."""
    db.update(campaign, deleting=True)
    campaign.seats.update(user=None)
    campaign.invites.all().delete()
    wake(campaign.pk)


def delete_in_batches(rows: QuerySet[Any], *, of: int = 0) -> None:
    """Delete rows, and first whatever goes with them, in transactions too short to hold up a roll.

    Given how many there are, it reports its progress.
    """
    relations = [
        relation
        for relation in rows.model._meta.get_fields(include_hidden=True)
        if isinstance(relation, ManyToOneRel) and relation.on_delete is CASCADE
    ]
    most = getattr(rows.model, "DELETED_AT_ONCE", _DELETE_BATCH)
    gone = 0
    while batch := list(rows.order_by().values_list("pk", flat=True)[:most]):
        for relation in relations:
            dependants = relation.field.model._base_manager
            delete_in_batches(dependants.filter(**{f"{relation.field.name}__in": batch}))
        with db.atomic():
            rows.model._base_manager.filter(pk__in=batch).only("pk").delete()
        if of:
            progress(gone := gone + len(batch), of)
        time.sleep(PAUSE_SECONDS)


def purge(campaign: Campaign) -> None:
    """Delete a campaign that has been marked for it."""
    # The receipt of the deletion itself starts past the log's end, and stays to answer a resend.
    delete_in_batches(Receipt.objects.filter(campaign_key=campaign.key, first__lte=campaign.seq))
    delete_in_batches(campaign.entries.all(), of=campaign.seq)
    delete_in_batches(Campaign.objects.filter(pk=campaign.pk))
