import hashlib
import secrets
import uuid
from datetime import timedelta
from typing import Any, ClassVar, Self, TypeVar

from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.contrib.auth.models import UserManager as StockUserManager
from django.contrib.contenttypes.fields import GenericForeignKey
from django.contrib.contenttypes.models import ContentType
from django.db import connection, models
from django.urls import reverse
from django.utils import timezone

from publius.home import ACCOUNTS_MARKER

Row = TypeVar("Row", bound=models.Model)

INVITATION_LIFE = timedelta(days=14)


def new_token() -> str:
    return secrets.token_urlsafe(32)


class UserManager(StockUserManager["User"]):
    use_in_migrations = False

    def create_superuser(
        self, username: str, email: str | None = None, password: str | None = None, **fields: Any
    ) -> "User":
        """The first one takes over the personal owner's row, and with it all that was stored."""
        first = not self.filter(is_superuser=True).exists()
        user = (self.filter(username=User.PERSONAL_NAME).first() if first else None) or User(**fields)
        user.username, user.email = User.normalize_username(username), self.normalize_email(email)
        user.is_staff = user.is_superuser = True
        user.set_password(password)
        user.save()
        # Without this, a start on loopback would greet the same person as a new, empty owner.
        (settings.HOME / ACCOUNTS_MARKER).touch()
        return user


class User(AbstractUser):
    # Brackets are not allowed in the names that people choose.
    PERSONAL_NAME = "(owner)"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    storage_quota = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="In bytes. Leave empty for the server's default."
    )
    job_quota = models.PositiveIntegerField(
        null=True, blank=True, help_text="Jobs waiting or running. Leave empty for the server's default."
    )

    objects: ClassVar[UserManager] = UserManager()

    @classmethod
    def personal(cls) -> "User":
        """The one owner in personal mode, as whom no one can sign in."""
        return cls.objects.get_or_create(username=cls.PERSONAL_NAME, defaults={"password": "!"})[0]


class OwnedQuerySet(models.QuerySet[Row]):
    def of(self, user: Any) -> Self:
        return self.filter(owner=user.pk) if user.is_authenticated else self.none()


class Owned(models.Model):
    """A row that is private to its owner. Views reach one only through `objects.of(user)`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created = models.DateTimeField(default=timezone.now, editable=False)

    objects = OwnedQuerySet.as_manager()

    class Meta:
        abstract = True


class Invitation(Owned):
    """A link by which some number of people may make accounts."""

    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    note = models.CharField("who is it for?", max_length=100)
    places = models.PositiveSmallIntegerField(default=1)
    guests = models.ManyToManyField(User, related_name="+", editable=False)

    def __str__(self) -> str:
        return self.note

    def get_absolute_url(self) -> str:
        return reverse("accounts:invited", args=[self.token])

    @property
    def is_open(self) -> bool:
        return self.places > 0 and self.created > timezone.now() - INVITATION_LIFE

    @classmethod
    def usable(cls) -> OwnedQuerySet:
        since = timezone.now() - INVITATION_LIFE
        return cls.objects.filter(places__gt=0, created__gt=since, owner__is_active=True)


class ApiToken(Owned):
    """Lets a script act as its owner. Only a digest is kept, so the secret is shown once."""

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    last_used = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, owner: Any, name: str) -> str:
        secret = f"publius_{new_token()}"
        cls.objects.create(owner=owner, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def authenticate(cls, secret: str) -> User | None:
        digest, now = _digest(secret), timezone.now()
        lately = connection.ops.adapt_datetimefield_value(now - timedelta(minutes=5))
        # Plain SQL, since building the query would cost a script more than its sample does.
        sql = (
            f"SELECT u.*, t.last_used > %s AS used_lately FROM {User._meta.db_table} u "
            f"JOIN {cls._meta.db_table} t ON t.owner_id = u.id WHERE t.digest = %s AND u.is_active"
        )
        user: Any = next(iter(User.objects.raw(sql, [lately, digest])), None)
        # A write on every call would queue a script's requests behind one another.
        if user and not user.used_lately:
            cls.objects.filter(digest=digest).update(last_used=now)
        return user


class ShareLink(Owned):
    """Shows one row to anyone who holds the token. To revoke it is to delete it."""

    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    content_type = models.ForeignKey(ContentType, models.CASCADE)
    object_id = models.UUIDField()
    target = GenericForeignKey()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["object_id", "content_type"], name="one_link_to_a_row")
        ]

    def __str__(self) -> str:
        return f"Link to {self.object_id}"

    def get_absolute_url(self) -> str:
        return reverse("accounts:shared", args=[self.token])


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
