from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.http import perform, perform_last
from campaigns.live.replies import reply_with_parts
from campaigns.models import Campaign, Role
from campaigns.services import campaigns
from common.http import edit_in, go_to
from common.jobs.running import Done, start
from common.view_options import long_running


@require_POST
def edit(request: HttpRequest, campaign: str) -> HttpResponse:
    """Save an edit to one campaign setting."""
    pen = perform(
        request, campaign, lambda pen: campaigns.change_setting(pen, edit=edit_in(request)), Role.GM
    )
    return reply_with_parts(request, pen)


@require_POST
def archive(request: HttpRequest, campaign: str) -> HttpResponse:
    """Archive the campaign, or bring it back."""
    archived = request.POST.get("archived") == "on"
    pen = perform(request, campaign, lambda pen: campaigns.set_archived(pen, archived=archived), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
@long_running
def delete(request: HttpRequest, campaign: str) -> HttpResponse:
    """Mark the campaign as deleted, and start a job that purges its data."""
    name = request.POST.get("name", "")
    perform_last(request, campaign, lambda pen: campaigns.delete_campaign(pen, typed_name=name), Role.GM)
    home = reverse("home")

    def clear() -> Done:
        """Purge the campaign, if it is marked for deletion."""
        for marked in Campaign.objects.filter(key=campaign, deleting=True):
            campaigns.purge(marked)
        return Done(url=home)

    stopped = "The server stopped. Nobody can open the campaign, and the rest goes when the server starts."
    start(request, "Deleting a campaign", clear, page=home, if_stopped=stopped)
    return go_to(request, "home")
