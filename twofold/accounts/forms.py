from django import forms
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password

from campaigns import text
from campaigns.errors import Refused
from twofold.accounts.models import User


class SignUpForm(forms.Form):
    username = forms.CharField(
        label="Your name", max_length=40, widget=forms.TextInput({"autocomplete": "username"})
    )
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    def clean_password(self) -> str:
        """Hashed here, because hashing is slow and `save` runs inside a write transaction."""
        return make_password(self.cleaned_data["password"])

    def save(self) -> User:
        name = text.clean(self.cleaned_data["username"], field="username", required=True)
        if User.objects.filter(name_key=text.name_key(name)).exists():
            raise Refused("That name is taken.", field="username")
        return User.objects.create(
            name=name, name_key=text.name_key(name), password=self.cleaned_data["password"]
        )
