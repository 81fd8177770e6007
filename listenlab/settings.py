"""Every setting that an install may change is an environment variable: see docs/deployment.md."""

import os
import re
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.http.request import split_domain_port
from django.utils.functional import lazy
from platformdirs import user_data_path

from inference.home import secret_key
from listenlab.admin_settings import SPECTACULAR_SETTINGS, UNFOLD  # noqa: F401

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout, beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = Path(os.environ.get("LISTENLAB_HOME") or user_data_path("listenlab")).expanduser().resolve()
PUBLIC_URL = os.environ.get("LISTENLAB_PUBLIC_URL", "").strip().rstrip("/").lower()
REDIS_URL = os.environ.get("REDIS_URL", "")
S3_BUCKET = os.environ.get("LISTENLAB_S3_BUCKET", "")

DEBUG = False
# Lazy, so that commands that only work on files leave no home folder behind.
SECRET_KEY = os.environ.get("LISTENLAB_SECRET_KEY") or lazy(secret_key, str)(HOME)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    if not re.fullmatch(r"https?://[^/\s]+", PUBLIC_URL):
        sys.exit(
            f"LISTENLAB_PUBLIC_URL must look like https://listen.example.org, with no path: {PUBLIC_URL}"
        )
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # `simulate` and health checks call the server directly. No cookie is involved.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^api/(join|visit)/"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind other people's sites on the same domain.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_FAILURE_VIEW = "listenlab.views.csrf_failure"

INSTALLED_APPS = [
    "listenlab",
    "analysis",
    "studies",
    "inference",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "unfold",
    # The admin's pages load with the URLs, which commands do not need.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "listenlab.middleware.content_security_policy",
    "listenlab.middleware.listeners_go_straight",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "listenlab.urls"
WSGI_APPLICATION = "listenlab.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / "listenlab.sqlite3",
    "CONN_MAX_AGE": None,
    "OPTIONS": {
        # Full sync: an answer is acknowledged only once it would survive a power cut.
        # Secure delete: what a listener withdraws does not linger in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        "PRAGMA cache_size=-512",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    },
}
DATABASES: dict[str, Any] = {"default": SQLITE}
if os.environ.get("DATABASE_URL"):
    if not os.environ["DATABASE_URL"].startswith("postgres"):
        sys.exit("DATABASE_URL must start with postgres://. Leave it unset for SQLite.")
    DATABASES["default"] = dj_database_url.config(conn_health_checks=True)
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 10}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Rate limits keep one entry for each listener.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}

MEDIA_ROOT = HOME / "files"
STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "inference.stored.storage.AtomicFileStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if S3_BUCKET:
    if not os.environ.get("LISTENLAB_SECRET_KEY"):
        sys.exit(
            "With LISTENLAB_S3_BUCKET, set LISTENLAB_SECRET_KEY to one long random text on every machine."
        )
    # The address and the credentials are the standard AWS_* variables.
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": S3_BUCKET, "max_memory_size": 16 * 2**20},
    }
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By both, so that a stranger's guesses do not lock the real researcher out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_CLIENT_IP_CALLABLE = "studies.api.limits.client_address"
AXES_COOLOFF_MESSAGE = "Too many wrong passwords. Try again in 15 minutes."
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = False
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "Simplified Chinese"), ("ja", "Japanese")]
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"
USE_TZ = True

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
