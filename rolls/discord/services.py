"""Connecting a campaign to a channel."""

import re

from django.db import transaction

from campaigns.log.pen import Pen
from campaigns.models import Role
from common.errors import Refused
from rolls.discord import reader
from rolls.discord.models import Webhook

_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(?P<hook>\d{15,22}/[\w-]{20,200})/?(?P<thread>\?thread_id=\d{15,22})?",
    re.ASCII,
)


def clean_address(typed: str) -> str:
    """Built afresh around Discord's own host, so that nothing typed can send the server elsewhere."""
    found = _ADDRESS.fullmatch(typed.strip())
    if not found:
        raise Refused(
            "That is not a Discord webhook address. Paste the whole of one that starts with "
            "https://discord.com/api/webhooks/.",
            field="address",
        )
    return f"https://discord.com/api/v10/webhooks/{found['hook']}{found['thread'] or ''}"


def connect(pen: Pen, *, address: str) -> None:
    """Posting starts with the next entry."""
    pen.require(Role.GM)
    address = clean_address(address)
    # A new row, so that a message still on its way to the old address cannot report on this one.
    Webhook.objects.filter(campaign=pen.campaign).delete()
    seq = pen.append("campaign.discord", {"connected": True}).seq
    Webhook.objects.create(campaign=pen.campaign, address=address, cursor=seq)
    transaction.on_commit(reader.stirred.set)


def disconnect(pen: Pen) -> None:
    pen.require(Role.GM)
    if Webhook.objects.filter(campaign=pen.campaign).delete()[0]:
        pen.append("campaign.discord", {"connected": False})
