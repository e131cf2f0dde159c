"""Django's settings, read from the environment. docs/settings.md lists every variable."""

from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from chains import limits
from chains.errors import InputError
from chains.threads import cores
from publius import home, hosts
from publius.environment import needs_shared_extra, site_address, whole_number

env = environ.Env()
PACKAGE = Path(__file__).parent
HOME = home.data_folder()

DEBUG = env.bool("PUBLIUS_DEBUG", False)
SECRET_KEY = env.str("PUBLIUS_SECRET_KEY", "") or home.lasting_secret(HOME / "secret-key")

# Access

PUBLIC_URL = site_address("PUBLIUS_URL")
_names = [urlsplit(PUBLIC_URL).hostname, *env.list("PUBLIUS_HOSTS", default=[])]
ALLOWED_HOSTS = [*hosts.LOOPBACK_NAMES, *(hosts.in_url(name.strip()) for name in _names if name)]
ACCOUNTS = not all(map(hosts.is_loopback, ALLOWED_HOSTS)) or (HOME / home.ACCOUNTS_MARKER).exists()
OPEN_SIGN_UP = env.bool("PUBLIUS_OPEN_SIGN_UP", False)
TRUSTED_PROXY = env.str("PUBLIUS_PROXY", "127.0.0.1")
STORAGE_QUOTA = whole_number("PUBLIUS_QUOTA_BYTES", 2_000_000_000)
JOB_QUOTA = whole_number("PUBLIUS_QUOTA_JOBS", 200)

HTTPS = PUBLIC_URL.startswith("https:")
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = [r"^health/?$"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "publius.errors.stale_form"
# Cookies ignore the port, so the stock names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "publius_session"
CSRF_COOKIE_NAME = "publius_csrf"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = "/"
# A class shares one address, so one student's typing must not lock out the room.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "publius.errors.locked_out"

CAN_SEND_MAIL = bool(env.str("EMAIL_URL", ""))
if CAN_SEND_MAIL:
    globals().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("PUBLIUS_FROM_EMAIL", f"publius@{urlsplit(PUBLIC_URL).hostname or 'localhost'}")

# The site

PRODUCT_APPS = [f"publius.{name}" for name in "corpora training generation comparisons case lab".split()]
INSTALLED_APPS = [
    "publius.accounts",
    "publius.jobs",
    *PRODUCT_APPS,
    "publius.api",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "publius.middleware.content_security_policy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "publius.accounts.middleware.this_computer_only",
    "publius.middleware.RefusalMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "publius.accounts.middleware.OwnerMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "publius.urls"
WSGI_APPLICATION = "publius.wsgi.application"
FORM_RENDERER = "publius.ui.FormRenderer"
_in_wheel = PACKAGE / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [
            _in_wheel if _in_wheel.is_dir() else PACKAGE.parent.parent / "templates",
            Path(str(find_spec("django.forms").origin)).parent / "templates",  # type: ignore[union-attr]
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "publius.ui",
                "publius.jobs.tags",
                "publius.accounts.tags",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "publius.ui.site_context",
            ],
        },
    }
]
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [
    PACKAGE / "static",
    ("plotly", Path(str(find_spec("plotly").origin)).parent / "package_data"),  # type: ignore[union-attr]
]
WHITENOISE_USE_FINDERS = True

# A form's encoding can triple pasted text, and each uploaded file may bring a field with its folder.
DATA_UPLOAD_MAX_MEMORY_SIZE = 3 * limits.PASTED_BYTES + 1_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = limits.UPLOAD_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2 * limits.UPLOAD_FILES + 5_000
MAX_REQUEST_BYTES = limits.UPLOAD_BYTES + DATA_UPLOAD_MAX_MEMORY_SIZE

# Data

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "publius.sqlite3"}
if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
if "postgresql" in _database.get("ENGINE", ""):
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
elif not _database.get("ENGINE", "").endswith("sqlite3"):
    raise InputError("DATABASE_URL must be of the form postgres://user:password@host/database.")
else:
    # A deferred transaction that reads and then writes fails at once when another has written meanwhile.
    _database["OPTIONS"] = {
        "timeout": 30,
        "transaction_mode": "IMMEDIATE",
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
DATABASES = {"default": {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True, **_database}}

MEDIA_ROOT = Path(env.str("PUBLIUS_FILES", "") or HOME / "files")
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if env.str("PUBLIUS_S3_BUCKET", ""):
    if not find_spec("storages"):
        raise InputError(needs_shared_extra("PUBLIUS_S3_BUCKET"))
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": env.str("PUBLIUS_S3_BUCKET"),
            "endpoint_url": env.str("PUBLIUS_S3_ENDPOINT", "") or None,
            "max_memory_size": 8_000_000,
        },
    }
FILE_CACHE = HOME / "cache"
FILE_CACHE_BYTES = whole_number("PUBLIUS_CACHE_BYTES", 5_000_000_000)

# Jobs

REDIS_URL = env.str("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise InputError("REDIS_URL must be of the form redis://host:6379/0.")
WORKER_PROCESSES = whole_number("PUBLIUS_WORKER_PROCESSES", min(cores(), 4), least=1)
JOB_SECONDS = whole_number("PUBLIUS_JOB_SECONDS", 6 * 3600, least=1)
JOB_SILENCE_SECONDS = whole_number("PUBLIUS_JOB_SILENCE_SECONDS", 60, least=1)
JOB_ATTEMPTS = 3

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "axes": {"level": "ERROR"},  # failed sign-ins are listed in the admin
        "waitress.queue": {"level": "ERROR"},
    },
}
