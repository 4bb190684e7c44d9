from django import forms

from campaigns.models import Rules
from campaigns.services.campaigns import time_zones
from common import text


class CampaignForm(forms.Form):
    name = forms.CharField(max_length=text.NAME, widget=forms.TextInput({"autofocus": True}))
    rules = forms.ChoiceField(choices=Rules.choices, initial=Rules.BOTH)
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in time_zones()],
        initial="UTC",
        help_text="Where the campaign’s days begin and end.",
        widget=forms.Select({"data-own-zone": True}),
    )
