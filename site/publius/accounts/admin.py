from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from publius.accounts import quotas
from publius.accounts.models import User
from publius.accounts.tags import public_url

admin.site.site_header = admin.site.site_title = "Publius administration"


@admin.register(User)
class UserAdmin(auth.UserAdmin):
    list_display = ["username", "email", "is_active", "is_superuser", "last_login"]
    fieldsets = [
        *(auth.UserAdmin.fieldsets or ()),
        ("Quotas", {"fields": ["stored", "storage_quota", "job_quota"]}),
    ]
    readonly_fields = ["stored"]
    actions = ["reset_links"]

    def stored(self, user: User) -> str:
        return quotas.megabytes(quotas.storage_used(user))

    @admin.action(description="Make a link to reset the password", permissions=["change"])
    def reset_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            keys = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
            self.message_user(request, f"{user}: {public_url(request, reverse('accounts:reset', args=keys))}")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Count what goes with an account without listing its private titles."""
        _, counts, _, protected = super().get_deleted_objects(objs, request)
        return [str(user) for user in objs], counts, set(), protected
