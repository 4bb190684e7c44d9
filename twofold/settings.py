"""Django's settings, worked out from the environment that docs/reference/serving.md describes."""

from pathlib import Path

from twofold.serving import environment, reach

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

COMMAND = environment.command(ASSETS)

REACH = reach.current()
_origin, _host, _prefix = environment.public_address()
PUBLIC_ORIGIN = _origin or (REACH.origin(REACH.addresses[0]) if REACH.addresses else "")
FORCE_SCRIPT_NAME = _prefix or None
THIS_COMPUTER_ONLY = not PUBLIC_ORIGIN
_private = REACH.loopback and not _origin
DEBUG = REACH.developing and _private
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", REACH.here, *REACH.addresses, *REACH.names]
if _host:
    ALLOWED_HOSTS.append(_host)
OPEN_SIGNUP = environment.open_signup(default=_private)
OPEN_SIGNUP_BY_PROXY = environment.open_signup(default=False)
TRUSTED_PROXIES = environment.trusted_proxies(default="127.0.0.1,::1" if _origin else "")
ROLLS_PER_MINUTE = environment.rolls_per_minute()

DATA_DIR = environment.data_folder()
DATABASES = {"default": environment.postgresql() or environment.sqlite(DATA_DIR)}
SECRET_KEY = environment.secret_key(DATA_DIR)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "twofold",
    "twofold.accounts",
    "twofold.api",
    "common.limits",
    "table.screen",
    "table.find",
    "table.prep",
    "table",
    "notify.push",
    "notify.discord",
    "notify.waiting",
    "history.chronicle",
    "history.luck",
    "history",
    "story.stars",
    "story",
    "scenes.maps",
    "scenes.clocks",
    "scenes",
    "world.reveals",
    "world.tables",
    "world.threads",
    "world.vault",
    "world",
    "rolls",
    "characters",
    "campaigns.pictures",
    "campaigns",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "common.jobs",
]
MIDDLEWARE = [
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "common.outages.Outages",
    "twofold.accounts.middleware.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "twofold.middleware.SignInRequired",
    "twofold.accounts.middleware.Guests",
    "twofold.accounts.limits.remember_browsers",
    "twofold.middleware.Refusals",
    "twofold.middleware.Headers",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "twofold.middleware.refuse_bad_requests",
]
ROOT_URLCONF = "twofold.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"environment": "twofold.jinja.environment"},
    }
]

# Each view's options set the real limit. Django's own is too low for the longest note.
DATA_UPLOAD_MAX_MEMORY_SIZE = 25_000_000
# The umask decides, since FAT disks refuse chmod.
FILE_UPLOAD_PERMISSIONS = None

STATIC_URL = f"{_prefix}/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "twofold.serving.assets.BundleFinder",
]
STORAGES = {"staticfiles": {"BACKEND": "twofold.serving.assets.MinifiedStorage"}}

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
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = _prefix or "/"
# A proxy need not pass on the Host header for forms to work.
CSRF_TRUSTED_ORIGINS = [_origin] if _origin else []

_https = PUBLIC_ORIGIN.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = PUBLIC_ORIGIN.removeprefix("https://") if _https else None
SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60 if _https else 0
# Browsers log an error for this header over plain HTTP.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None
# HSTS for subdomains, and preloading, bind other sites: the domain's owner decides those at the proxy.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

TIME_ZONE = "UTC"
USE_I18N = False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"scrubbed": {"()": "twofold.serving.logs.Scrubbed"}},
    "filters": {"unknown_host": {"()": "twofold.serving.logs.UnknownHost"}},
    # The filter is the handler's, since a logger would gain it again each time that logging is set up.
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "scrubbed", "filters": ["unknown_host"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "bs4": {"level": "ERROR"},
        "django.request": {"level": "ERROR"},
    },
}
