"""Django's settings. Importing them creates nothing: `fliperama serve` makes the data folder."""

import os

from fliperama.boot import addresses, logs
from fliperama.boot.config import Config, one_of, whole_number
from fliperama.boot.databases import databases
from fliperama.contracts.catalogue import games
from fliperama.frontend import assets

CONFIG = Config.from_environment()

DEBUG = False
SECRET_KEY = CONFIG.secret_key
ALLOWED_HOSTS = addresses.allowed_hosts(CONFIG)
SHARED_URL = addresses.shared_url(CONFIG)
OTHER_URLS = addresses.other_urls(CONFIG)
CSRF_TRUSTED_ORIGINS = [CONFIG.public_url] if CONFIG.public_url else []
ROOT_URLCONF = "fliperama.boot.urls"
STATIC_URL = assets.url_prefix()
BLOB_DIR = CONFIG.data_dir / "blobs"
SCRATCH_DIR = CONFIG.data_dir / "scratch"
BUS_TRANSPORT = "fliperama.bus." + (
    "nats.NatsTransport" if CONFIG.nats_url else "local.LocalTransport"
)
BUS_TRANSPORT_OPTIONS = {"url": CONFIG.nats_url, "parts": CONFIG.parts} if CONFIG.nats_url else {}
PROXY_ADDRESS = os.environ.get("FLIPERAMA_PROXY_ADDRESS", "").strip()
BUS_SERIALISES = False
GRACE_S = whole_number("FLIPERAMA_GRACE_S", default=30)
MAX_MATCHES = whole_number("FLIPERAMA_MOST_MATCHES", 600 if CONFIG.parts == ("matches",) else 300)
MAX_LOAD_PERCENT = whole_number("FLIPERAMA_MOST_LOAD_PERCENT", default=70)
INVITATION_S = whole_number("FLIPERAMA_INVITATION_S", default=120)
AI_OFFER_S = whole_number("FLIPERAMA_AI_OFFER_S", default=20)
LOGIN_IDLE_S = whole_number("FLIPERAMA_LOGIN_IDLE_S", default=30 * 24 * 3600)
GUEST_IDLE_S = whole_number("FLIPERAMA_GUEST_IDLE_S", default=7 * 24 * 3600)

INSTALLED_APPS = ["fliperama.bus", "fliperama.runtime", "fliperama.frontend"]
INSTALLED_APPS += [
    "fliperama.web" if part == "web" else f"fliperama.services.{part}" for part in CONFIG.parts
]
_ACCOUNT_MIDDLEWARE = []
if "accounts" in CONFIG.parts:
    AUTH_USER_MODEL = "accounts.User"
    INSTALLED_APPS += [
        "django.contrib.auth",
        "django.contrib.contenttypes",
        "django.contrib.sessions",
        "allauth",
        "allauth.account",
        "allauth.mfa",
        "allauth.socialaccount",
        "allauth.socialaccount.providers.openid_connect",
    ]
    _ACCOUNT_MIDDLEWARE = [
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "allauth.account.middleware.AccountMiddleware",
    ]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "fliperama.frontend.compression.CompressionMiddleware",
    # Only old browsers use this. Others follow `frame-ancestors`, which allows the projector.
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "fliperama.frontend.security_headers.add_security_headers",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "fliperama.frontend.branding.keep_current",
    "fliperama.frontend.visitors.identify",
    "fliperama.frontend.gate.keep_strangers_out",
    *_ACCOUNT_MIDDLEWARE,
    "fliperama.frontend.errors.RefusalMiddleware",
]

DATABASES = databases(CONFIG)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_limits",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [game.folder / "templates" for game in games().values()],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "fliperama.frontend.context_processors.base_context",
            ]
        },
    }
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pt-br", "Português")]
LOCALE_PATHS = [assets.FOLDER / "locale", *(game.folder / "locale" for game in games().values())]
TIME_ZONE = "UTC"

_YEAR_S = 365 * 24 * 3600
# With this prefix, no other host of the domain and no plain HTTP page can plant a cookie.
COOKIE_PREFIX = "__Host-fliperama_" if CONFIG.public_url.startswith("https:") else "fliperama_"
SESSION_COOKIE_NAME = f"{COOKIE_PREFIX}login"
BAN_COOKIE_NAME = f"{COOKIE_PREFIX}ban"
SCREEN_COOKIE_NAME = f"{COOKIE_PREFIX}screen"
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = _YEAR_S
CSRF_COOKIE_NAME = f"{COOKIE_PREFIX}csrf"
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "fliperama.frontend.errors.csrf_failure"
LANGUAGE_COOKIE_NAME = f"{COOKIE_PREFIX}language"
LANGUAGE_COOKIE_SAMESITE = "Lax"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = CONFIG.public_url.startswith("https:")
LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE
SECURE_SSL_HOST = CONFIG.public_url.removeprefix("https://") if SECURE_SSL_REDIRECT else None
SECURE_HSTS_SECONDS = _YEAR_S if SECURE_SSL_REDIRECT else 0
# HSTS for subdomains, and preloading, would bind sites that are not the arcade's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Browsers ignore this header on plain HTTP, and complain about it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SESSION_COOKIE_SECURE else None

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["fliperama.services.accounts.hashing.QueuedArgon2"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 2 * 3600
LOGIN_URL = "/accounts/login/"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "fliperama.services.accounts.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "fliperama.services.accounts.forms.LoginForm",
    "signup": "fliperama.services.accounts.forms.SignupForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PREVENT_ENUMERATION = False  # It works by sending e-mail, which a LAN party cannot.
ACCOUNT_SESSION_REMEMBER = True
# Our limits are in `services/accounts/limits.py`. The one left here counts wrong TOTP codes.
ACCOUNT_RATE_LIMITS = {"signup": None, "login": None, "login_failed": "10/5m/key"}
SOCIALACCOUNT_ADAPTER = "fliperama.services.accounts.sso.adapter.SignOnAdapter"
MFA_ADAPTER = "fliperama.services.accounts.totp.TotpAdapter"
MFA_FORMS = {"authenticate": "fliperama.services.accounts.forms.TotpLoginForm"}
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_RECOVERY_CODE_DIGITS = 10
MFA_TOTP_ISSUER = "Fliperama"
MFA_TOTP_TOLERANCE = 1

_MAIL_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_MAIL_SECURITY = one_of("FLIPERAMA_MAIL_SECURITY", list(_MAIL_PORTS))
EMAIL_HOST = os.environ.get("FLIPERAMA_MAIL_HOST", "").strip()
EMAIL_PORT = whole_number("FLIPERAMA_MAIL_PORT", default=_MAIL_PORTS[_MAIL_SECURITY])
EMAIL_USE_TLS = _MAIL_SECURITY == "starttls"
EMAIL_USE_SSL = _MAIL_SECURITY == "tls"
EMAIL_HOST_USER = os.environ.get("FLIPERAMA_MAIL_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("FLIPERAMA_MAIL_PASSWORD", "")
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("FLIPERAMA_MAIL_FROM") or (
    EMAIL_HOST_USER if "@" in EMAIL_HOST_USER else "fliperama@localhost"
)

LOGGING = logs.configuration(CONFIG)
