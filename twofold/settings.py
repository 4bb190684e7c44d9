"""Django's settings, worked out from the environment that docs/hosting.md describes."""

import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

DATA_DIR = Path(os.environ.get("TWOFOLD_DATA_DIR") or platformdirs.user_data_dir("twofold")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
_key_file = DATA_DIR / "secret-key"
if not _key_file.exists():
    _key_file.touch(mode=0o600)
    _key_file.write_text(secrets.token_urlsafe(50))
SECRET_KEY = _key_file.read_text()

DEBUG = False
_url = urlsplit(os.environ.get("TWOFOLD_URL", ""))
PUBLIC_ORIGIN = f"{_url.scheme}://{_url.netloc}" if _url.netloc else ""
THIS_COMPUTER_ONLY = not PUBLIC_ORIGIN
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [_url.hostname])]
OPEN_SIGNUP = os.environ.get("TWOFOLD_SIGNUP", "open" if THIS_COMPUTER_ONLY else "invite") == "open"
ROLLS_PER_MINUTE = int(os.environ.get("TWOFOLD_ROLLS_PER_MINUTE", "600"))

if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dict(dj_database_url.config(conn_max_age=None))}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "twofold.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                # Not WAL: SQLite before 3.51.3 has a rare race there that corrupts the file.
                "init_command": "PRAGMA journal_mode=TRUNCATE;PRAGMA synchronous=FULL;PRAGMA secure_delete=1",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "twofold",
    "twofold.accounts",
    "twofold.api",
    "twofold.discord",
    "twofold.limits",
    "rolls",
    "characters",
    "campaigns",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "twofold.outages.Outages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "twofold.middleware.SignInRequired",
    "twofold.limits.middleware.Limits",
    "twofold.middleware.Refusals",
    "twofold.middleware.Headers",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "twofold.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"environment": "twofold.jinja.environment"},
    }
]

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign_in"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
# Cookies ignore ports, so Django's usual names would clash with any other site on this host.
SESSION_COOKIE_NAME = "twofold_session"
CSRF_COOKIE_NAME = "twofold_csrf"
CSRF_FAILURE_VIEW = "twofold.views.errors.stale_page"
# Browsers log an error for this header over plain HTTP.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
