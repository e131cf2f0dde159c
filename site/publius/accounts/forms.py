from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import UserCreationForm

from publius.accounts.models import ApiToken, Invitation, User


class JoinForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {
            "username": "Letters, digits and @ . + - _ only. Others use it to share a corpus with you.",
            "email": "Optional. Used only to reset a forgotten password.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common password."
        self.fields["password2"].help_text = ""
        if not settings.CAN_SEND_MAIL:
            del self.fields["email"]


class EmailForm(forms.ModelForm):
    """Whoever controls the address can reset the password, so changing it takes the password."""

    password = forms.CharField(label="Your password", strip=False, widget=forms.PasswordInput)

    class Meta:
        model = User
        fields = ["email"]

    def clean_password(self) -> None:
        if not self.instance.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")

    def save(self, commit: bool = True) -> User:
        self.instance.save(update_fields=["email"])
        return self.instance


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What will use it?"}


class InvitationForm(forms.ModelForm):
    places = forms.IntegerField(label="How many people?", min_value=1, max_value=1000, initial=1)

    class Meta:
        model = Invitation
        fields = ["note", "places"]
