from django import forms

from common.errors import Refused
from twofold.accounts.models import User
from twofold.accounts.passwords import hash_new
from twofold.accounts.services import create_account


def _name_field(label: str = "Your name") -> forms.CharField:
    attributes = {"autocomplete": "username", "spellcheck": "false", "autofocus": True}
    return forms.CharField(label=label, widget=forms.TextInput(attributes))


class SignInForm(forms.Form):
    username = _name_field()
    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))


class NewPasswordForm(forms.Form):
    """Cleans the password to its hash, so that the slow part is over before a transaction begins."""

    password = forms.CharField(
        strip=False,
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password", "minlength": 8}),
    )

    def clean_password(self) -> str:
        """Check the new password, and return its hash in its place."""
        try:
            return hash_new(self.cleaned_data["password"], field="password")
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from refusal


class SignUpForm(NewPasswordForm):
    username = _name_field()
    field_order = ["username", "password"]

    def save(self) -> User:
        """Create the account, and return its user."""
        return create_account(name=self.cleaned_data["username"], hashed=self.cleaned_data["password"])


class KeepAccountForm(NewPasswordForm):
    """What a guest chooses, to sign in with."""

    username = _name_field("Name to sign in with")
    field_order = ["username", "password"]
