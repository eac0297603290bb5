"""Says whether all is well, on the admin area's first page and in `fliperama doctor`."""

import shutil
import smtplib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib.metadata import version
from typing import NamedTuple

import psutil
from django.conf import settings
from django.core import mail as django_mail
from django.db import connection
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.utils import timezone, translation
from django.utils.timesince import timesince, timeuntil
from django.utils.translation import gettext as _

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import Actor, NameRule, Role
from fliperama.contracts.chat import ListReports
from fliperama.contracts.game import translatable
from fliperama.contracts.health import SERVICES, ListStuckEvents
from fliperama.contracts.hosting import CheckHealth, HealthCheck, Verdict
from fliperama.contracts.matches import CountHostedMatches
from fliperama.contracts.messages import Refusal
from fliperama.contracts.social import ListOnline
from fliperama.runtime.backup_archive import reserve_of
from fliperama.runtime.status_files import CertificateStatus
from fliperama.services.accounts import display_names, mail
from fliperama.services.accounts.hosting import backups
from fliperama.services.accounts.models import HostingSettings, Player
from fliperama.services.accounts.pages.decorators import AccountRequest, for_admins

NAMES_SHOWN = 10
HIGH_LOAD_PERCENT = 150
BACKUP_OVERDUE = timedelta(days=2)
CERTIFICATE_NOTICE = timedelta(days=14)
MAIL_TIMEOUT_S = 3


class Finding(NamedTuple):
    text: str
    verdict: Verdict = Verdict.FINE
    advice: str = ""


def _people(actor: Actor) -> Finding:
    online = bus.ask(ListOnline())
    counts = {"people": len(online), "matches": bus.ask(CountHostedMatches())}
    names = display_names.unique_names(frozenset(online[:NAMES_SHOWN]), NameRule.ANY).values()
    more = "…" if len(online) > NAMES_SHOWN else ""
    summary = _("People: %(people)d. Matches: %(matches)d.") % counts
    return Finding(f"{summary} {', '.join(sorted(names))}{more}".strip())


def _load(actor: Actor) -> Finding:
    """Over five minutes, so that a start or an upload is no cause for alarm."""
    percent = round(100 * psutil.getloadavg()[1] / (psutil.cpu_count() or 1))
    shares = {"load": percent, "memory": round(psutil.virtual_memory().percent)}
    text = _("Processors: %(load)d%%. Memory: %(memory)d%%.") % shares
    if percent < HIGH_LOAD_PERCENT:
        return Finding(text)
    advice = _("Play may lag. Stop other programs on this machine, or use a larger one.")
    return Finding(text, Verdict.NOTICE, advice)


def _disk(actor: Actor) -> Finding:
    disk = shutil.disk_usage(settings.CONFIG.data_dir)
    sizes = {"free": filesizeformat(disk.free), "total": filesizeformat(disk.total)}
    text = _("%(free)s free of %(total)s.") % sizes
    if disk.free >= reserve_of(disk.total):
        return Finding(text)
    advice = _("Make room: move the backups, remove songs, or let old data go.")
    return Finding(text, Verdict.PROBLEM, advice)


def _backup(actor: Actor) -> Finding:
    if HostingSettings.current().backup_folder and not backups.folder().path.is_dir():
        advice = _("Connect its drive, or save a folder on the page for backups.")
        return Finding(_("Their folder is gone."), Verdict.PROBLEM, advice)
    status, last = backups.status(), next(iter(backups.folder().backups()), None)
    text = _("There is none yet.")
    if last:
        text = _("The last was made %(time)s ago.") % {"time": timesince(last.made_at)}
    if status.error:
        return Finding(f"{_('The last try failed.')} {text}", Verdict.PROBLEM, status.error)
    advice = _("Make one now, on the page for backups.")
    overdue = timezone.now() - BACKUP_OVERDUE
    if last.made_at < overdue if last else Player.objects.filter(created_at__lt=overdue).exists():
        return Finding(text, Verdict.PROBLEM, advice)
    return Finding(text) if last else Finding(text, Verdict.NOTICE, advice)


def _mail(actor: Actor) -> Finding:
    if not mail.is_configured():
        return Finding(_("It is not set up, so admins give out the links to reset passwords."))
    try:
        with django_mail.get_connection(timeout=MAIL_TIMEOUT_S):
            return Finding(_("%(host)s answers.") % {"host": settings.EMAIL_HOST})
    except (OSError, smtplib.SMTPException) as error:
        advice = _("Check the FLIPERAMA_MAIL_ variables, and start the arcade again.")
        return Finding(f"{settings.EMAIL_HOST}: {error}", Verdict.PROBLEM, advice)


def _certificate(actor: Actor) -> Finding:
    status = CertificateStatus.read(settings.CONFIG.data_dir)
    if status.expires_at is None:
        if settings.CONFIG.public_url.startswith("https:"):
            return Finding(_("The proxy in front of the arcade looks after it."))
        return Finding(_("There is none. For a server that stays, start it with --domain."))
    left = status.expires_at - timezone.now()
    text = _("It is valid for %(time)s more.") % {"time": timeuntil(status.expires_at)}
    advice = _("Put a new one in its place. The arcade takes it up within a minute.")
    if status.is_renewed:
        advice = _("Start the arcade, which then renews it.")
    if left <= timedelta():
        return Finding(_("It has expired."), Verdict.PROBLEM, status.error or advice)
    if status.error or (left < CERTIFICATE_NOTICE and not status.is_renewed):
        return Finding(text, Verdict.PROBLEM, status.error or advice)
    return Finding(text)


def _services(actor: Actor) -> Finding:
    def stuck_in(service: str) -> int | None:
        try:
            return len(bus.ask(ListStuckEvents(service, actor)))
        except Refusal:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(SERVICES)) as pool:  # One that is down takes its whole timeout.
        counts = dict(zip(SERVICES, pool.map(stuck_in, SERVICES), strict=True))
    if down := [service for service, count in counts.items() if count is None]:
        text = _("Not answering: %(services)s.") % {"services": ", ".join(down)}
        return Finding(text, Verdict.PROBLEM, _("Start them, and read their logs."))
    if stuck := sum(count or 0 for count in counts.values()):
        advice = _("Fix the cause that the page for services gives, and retry them.")
        return Finding(_("Stuck events: %(count)d.") % {"count": stuck}, Verdict.PROBLEM, advice)
    return Finding(_("All answer, and no event is stuck."))


def _reports(actor: Actor) -> Finding:
    if count := len(bus.ask(ListReports(actor))):
        text = _("Reported messages that wait: %(count)d.") % {"count": count}
        return Finding(text, Verdict.NOTICE, _("Remove each, or dismiss its report."))
    return Finding(_("None is waiting."))


def _version(actor: Actor) -> Finding:
    return Finding(f"Fliperama {version('fliperama')}")


CHECKS: dict[str, tuple[str, Callable[[Actor], Finding], str]] = {
    "people": (translatable("Who is on"), _people, "/friends/"),
    "load": (translatable("Load"), _load, ""),
    "disk": (translatable("Disk"), _disk, "/accounts/admin/old-data/"),
    "backup": (translatable("Backups"), _backup, "/accounts/admin/backups/"),
    "mail": (translatable("Mail"), _mail, ""),
    "certificate": (translatable("Certificate"), _certificate, ""),
    "services": (translatable("Services"), _services, "/services/"),
    "reports": (translatable("Reported messages"), _reports, "/chat/reports/"),
    "version": (translatable("Version"), _version, ""),
}
"""Each one's title, its check, and the page on which it is dealt with."""


@handles(CheckHealth)
def check_health(request: CheckHealth) -> list[HealthCheck]:
    request.actor.require(Role.ADMIN)

    def run(name: str) -> HealthCheck:
        title, check, path = CHECKS[name]
        with translation.override(request.language):
            try:
                found = check(request.actor)
            except Refusal:
                advice = _("See which service is down.")
                found = Finding(_("It cannot be checked just now."), Verdict.PROBLEM, advice)
            finally:
                connection.close()
            return HealthCheck(name, _(title), found.verdict, found.text, found.advice, path)

    with ThreadPoolExecutor(len(CHECKS)) as pool:
        return list(pool.map(run, request.only or CHECKS))


@for_admins
def show(request: AccountRequest) -> HttpResponse:
    checks = check_health(CheckHealth(request.actor, translation.get_language()))
    checks.sort(key=lambda check: -list(Verdict).index(check.verdict))
    return render(request, "hosting/status.html", {"checks": checks})
