"""Posting a campaign's next message: take the lease, ask Discord outside any transaction, note the reply."""

from typing import Any

from django.utils import timezone

from common import db
from rolls.discord.client import Discord, Reply, Verdict
from rolls.discord.messages import Message, next_message
from rolls.discord.models import Webhook, due_in

# Far longer than a request can take, so it runs out only if its process has died.
LEASE_SECONDS = 90
# Discord allows a channel about 30 webhook messages a minute. Rolls in between share a message.
GAP_SECONDS = 2
MAX_BACKOFF_SECONDS = 15 * 60


def _change(hook: Webhook, **values: Any) -> bool:
    """Fails if another process has got there first, or the GM has changed the address."""
    with db.atomic():
        return bool(Webhook.objects.filter(pk=hook.pk, cursor=hook.cursor, due=hook.due).update(**values))


def _after(hook: Webhook, message: Message, reply: Reply) -> dict[str, Any]:
    failures = hook.failures + 1 if reply.verdict is Verdict.LATER else 0
    backoff = min(GAP_SECONDS * 2**failures, MAX_BACKOFF_SECONDS)
    refused = reply.verdict is Verdict.REFUSED
    left_out = refused and len(message.seqs) == 1
    return {
        "cursor": message.through if reply.verdict is Verdict.POSTED or left_out else hook.cursor,
        "singly_through": message.through if refused and not left_out else hook.singly_through,
        "left_out": message.seqs[0] if left_out else hook.left_out,
        "due": due_in(max(backoff, reply.wait)),
        "failures": failures,
        "problem": reply.problem,
        "gone": reply.verdict is Verdict.GONE,
        "posted": timezone.now() if reply.verdict is Verdict.POSTED else hook.posted,
    }


def deliver(campaign_id: int, discord: Discord) -> None:
    hook = Webhook.objects.filter(campaign_id=campaign_id, gone=False, due__lte=due_in(0)).first()
    if hook is None:
        return
    message = next_message(campaign_id, hook.cursor, singly=hook.cursor < hook.singly_through)
    lease = due_in(LEASE_SECONDS)
    if not message.text:
        _change(hook, cursor=message.through)
    elif _change(hook, due=lease):
        hook.due = lease
        _change(hook, **_after(hook, message, discord.post(hook.address, message.text)))
