from campaigns.models import Campaign
from campaigns.pictures.places import used_in

used_in(Campaign, "cover", seen=lambda seat: Campaign.objects.filter(pk=seat.campaign_id), campaign="pk")
