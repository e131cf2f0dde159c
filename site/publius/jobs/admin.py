from django.contrib import admin
from django.http import HttpRequest

from publius.jobs import queue
from publius.jobs.models import Job, JobQuerySet


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    """Shows the load on the workers. Titles, arguments and results are their owner's alone."""

    list_display = ["kind", "owner", "state", "progress", "attempts", "created", "finished"]
    list_display_links = None
    list_filter = ["state", "kind"]
    list_select_related = ["owner"]
    actions = ["cancel"]

    @admin.action(description="Cancel the selected jobs", permissions=["change"])
    def cancel(self, request: HttpRequest, jobs: JobQuerySet) -> None:
        queue.cancel_all(jobs)

    def get_object(self, *args: object, **kwargs: object) -> None:
        return None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
