"""Making an administrator, which is also how a personal Publius becomes a shared one."""

from axes.utils import reset
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from chains.errors import InputError
from publius.accounts.models import User


def appoint(name: str, password: str, email: str = "") -> bool:
    """Create an administrator, or give one who exists a new password. Returns whether they are new."""
    existing = User.objects.filter(username=name, is_superuser=True).first()
    user = existing or User(username=name)
    user.email = email or user.email
    try:
        user.full_clean(exclude=["password"])
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    if existing:
        existing.set_password(password)
        existing.save()
        reset(username=name)
    else:
        User.objects.create_superuser(name, email, password)
    return not existing
