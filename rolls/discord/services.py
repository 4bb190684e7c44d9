"""Connecting a campaign to a channel."""

import re

from django.db import transaction

from campaigns.log.pen import Pen
from campaigns.models import Role
from common.errors import Refused
from rolls.discord import reader
from rolls.discord.kinds import DiscordConnected
from rolls.discord.models import Webhook

_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?"
    r"/webhooks/(?P<hook>\d{15,22}/[\w-]{20,200})/?"
    r"(?:\?(?:(?:wait=\w{1,5}|with_components=\w{1,5}|thread_id=(?P<thread>\d{15,22}))(?:&|$)){0,3})?",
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
    thread = f"?thread_id={found['thread']}" if found["thread"] else ""
    return f"https://discord.com/api/v10/webhooks/{found['hook']}{thread}"


def connect(pen: Pen, *, address: str) -> None:
    """Posting starts with the next entry, or with what an earlier address has yet to deliver."""
    pen.require(Role.GM)
    address = clean_address(address)
    # A new row, so that a message still on its way to the old address cannot report on this one.
    earlier = Webhook.objects.filter(campaign=pen.campaign)
    behind = earlier.values_list("cursor", flat=True).first()
    earlier.delete()
    seq = pen.append(DiscordConnected(connected=True)).seq
    Webhook.objects.create(campaign=pen.campaign, address=address, cursor=behind or seq)
    transaction.on_commit(reader.woken.set)


def disconnect(pen: Pen) -> None:
    pen.require(Role.GM)
    if Webhook.objects.filter(campaign=pen.campaign).delete()[0]:
        pen.append(DiscordConnected(connected=False))
