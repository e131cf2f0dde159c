from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path

from publius import health

urlpatterns = [
    path("api/", include("publius.api.urls")),
    re_path(r"^health/?$", health.health, name="health"),
    path("getting-ready/", health.getting_ready, name="getting-ready"),
    path("admin/", admin.site.urls),
    path("", include("publius.accounts.urls")),
    path("jobs/", include("publius.jobs.urls")),
    *(path("", include(f"{app}.urls")) for app in settings.PRODUCT_APPS),
]

handler400 = "publius.errors.bad_request"
handler403 = "publius.errors.forbidden"
handler404 = "publius.errors.not_found"
handler500 = "publius.errors.server_error"
