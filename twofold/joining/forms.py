from django import forms

from twofold.accounts.forms import SignUpForm
from twofold.accounts.services import MAX_NAME

_STALE = "This page was opened too long ago. Try again."


class JoinForm(forms.Form):
    """For someone who is signed in."""

    hero = forms.CharField(required=False, max_length=40)


class NonceForm(forms.Form):
    """A form that signs a guest in. Whoever has its nonce can send it again, so that must be long."""

    nonce = forms.CharField(
        min_length=16,
        error_messages=dict.fromkeys(("required", "min_length"), _STALE),
    )


class GuestForm(JoinForm, NonceForm):
    name = forms.CharField(
        max_length=MAX_NAME,
        error_messages={"required": "Type a name for the table to know you by."},
        widget=forms.TextInput(
            {
                "placeholder": "Your name",
                "autocomplete": "nickname",
                "spellcheck": "false",
                "enterkeyhint": "go",
            }
        ),
    )


def form_for(*, signed_in: bool, as_gm: bool) -> type[forms.Form]:
    """Choose an invite's form. Only a new GM is asked for a password."""
    if signed_in:
        return JoinForm
    return SignUpForm if as_gm else GuestForm
