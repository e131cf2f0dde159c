"""Making an administrator, which is also how a personal Publius becomes a shared one."""

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from chains.errors import InputError
from publius.accounts.models import User
from publius.home import ACCOUNTS_MARKER


def create_administrator(name: str, password: str, email: str = "") -> User:
    """The first one takes over the personal owner's row, and with it all that was stored."""
    first = not User.objects.filter(is_superuser=True).exists()
    user = (User.objects.filter(username=User.PERSONAL_NAME).first() if first else None) or User()
    user.username, user.email = name, email
    user.is_staff = user.is_superuser = True
    user.set_password(password)
    try:
        user.full_clean()
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.save()
    # Without this, a start on loopback would greet the same person as a new, empty owner.
    (settings.HOME / ACCOUNTS_MARKER).touch()
    return user
