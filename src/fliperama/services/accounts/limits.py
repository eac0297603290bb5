"""The rate limits of `accounts`. allauth's own would refuse a crowd behind one IP address.

In these names an address is an IP address, and a mailbox is an e-mail address.
"""

from fliperama.runtime.rate_limits import RateLimiter

GUESTS_PER_ADDRESS = RateLimiter("guests", 600, 60)
SIGNUPS_PER_ADDRESS = RateLimiter("signups", 600, 60)
GUESSES_PER_BROWSER = RateLimiter("browser-guesses", 10, 300)
GUESSES_PER_ADDRESS = RateLimiter("address-guesses", 600, 300)
GUESSES_PER_NAME = RateLimiter("name-guesses", 25, 300)
GUESSES_PER_LOGIN = RateLimiter("login-guesses", 10, 300)
RESETS_PER_ADDRESS = RateLimiter("resets", 600, 60)
RESETS_PER_MAILBOX = RateLimiter("mails", 3, 900)
MAILS_PER_ADDRESS = RateLimiter("address-mails", 300, 3600)
CONFIRMATIONS_PER_MAILBOX = RateLimiter("confirmations", 3, 900)
EMAIL_CHANGES_PER_USER = RateLimiter("email-changes", 10, 3600)
TAKEN_EMAILS_PER_ADDRESS = RateLimiter("taken-emails", 10, 3600)
RENAMES_PER_PLAYER = RateLimiter("renames", 10, 3600)
AVATAR_UPLOADS_PER_PLAYER = RateLimiter("uploads", 10, 3600)
NEW_TOKENS_PER_USER = RateLimiter("tokens", 20, 3600)
REQUESTS_PER_TOKEN = RateLimiter("api-requests", 600, 60)
EXPORTS_PER_PLAYER = RateLimiter("exports", 5, 600)
SIGN_ONS_PER_ADDRESS = RateLimiter("sign-ons", 600, 60)
