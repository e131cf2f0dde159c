"""The entry point for a WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

from publius import readiness

os.environ["DJANGO_SETTINGS_MODULE"] = "publius.settings"
application = get_wsgi_application()
readiness.prepare_in_background()
