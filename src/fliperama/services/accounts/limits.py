"""How often things may be done. allauth's own limits refuse a crowd that arrives at once."""

from fliperama.bus.limits import Limit

GUESTS_PER_ADDRESS = Limit("guests", 600, 60)
SIGNUPS_PER_ADDRESS = Limit("signups", 600, 60)
GUESSES_PER_BROWSER = Limit("browser-guesses", 10, 300)
GUESSES_PER_ADDRESS = Limit("address-guesses", 600, 300)
GUESSES_PER_NAME = Limit("name-guesses", 25, 300)
GUESSES_PER_LOGIN = Limit("login-guesses", 10, 300)
RESETS_PER_ADDRESS = Limit("resets", 600, 60)
RESETS_PER_MAILBOX = Limit("mails", 3, 900)
MAILS_PER_ADDRESS = Limit("address-mails", 300, 3600)
CONFIRMATIONS_PER_MAILBOX = Limit("confirmations", 3, 900)
EMAIL_CHANGES_PER_USER = Limit("email-changes", 10, 3600)
TAKEN_EMAILS_PER_ADDRESS = Limit("taken-emails", 10, 3600)
RENAMES = Limit("renames", 10, 3600)
UPLOADS = Limit("uploads", 10, 3600)
NEW_TOKENS = Limit("tokens", 20, 3600)
EXPORTS = Limit("exports", 5, 600)
