"""Turns `--domain`, `--tls-cert` and `--tls-key` into a listening context, or a clear error."""

import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import click

from fliperama.boot.config import Config
from fliperama.cli.listening import listening
from fliperama.runtime.status_files import CertificateStatus

LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory"
HTTPS_PORT, HTTP_PORT = 443, 80
DOMAIN = re.compile(r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)*[a-z](?:[a-z0-9-]{0,61}[a-z0-9])?")


def parse_domain(_context: click.Context, _option: click.Parameter, text: str) -> str:
    """Takes the name as people paste it, with a scheme or a last slash."""
    with suppress(UnicodeError):
        name = re.sub(r"^https?://", "", text.strip().lower()).rstrip("/.").encode("idna").decode()
        if not text or (DOMAIN.fullmatch(name) and len(name) < 250):
            return name
    raise click.BadParameter("give a name only, such as arcade.example.org.")


@dataclass(frozen=True)
class Https:
    domain: str
    tls_cert: Path | None
    tls_key: Path | None
    http_port: int
    acme_directory: str

    @property
    def is_wanted(self) -> bool:
        return bool(self.domain or self.tls_cert or self.tls_key)

    def url(self, port: int) -> str:
        return f"https://{self._checked_domain()}" + ("" if port == HTTPS_PORT else f":{port}")

    @contextmanager
    def started(self, config: Config) -> Iterator[ssl.SSLContext]:
        # Imported here, so that an arcade on plain HTTP never loads the ACME library.
        from fliperama.boot.https import certificates
        from fliperama.boot.https.plain_port import PlainPort

        plain, folder = PlainPort(config.public_url), config.data_dir
        is_everywhere = config.host == "0.0.0.0"
        with listening(config.host, self.http_port, "--http-port", is_everywhere) as listeners:
            plain.start([listener.dup() for listener in listeners])
            if self.tls_cert and self.tls_key:
                source = certificates.CertificateFiles(folder, self.tls_cert, self.tls_key)
            else:
                terms = self.domain, self.acme_directory, plain.challenges
                source = renewed = certificates.RenewedCertificate(folder, *terms)
                if not renewed.exists:
                    _announce(self.domain, renewed.may_ask_at, folder)
            with _friendly_errors():
                context = source.start()
            yield context

    def _checked_domain(self) -> str:
        from fliperama.boot.https.certificates import names_in, read_certificate

        if bool(self.tls_cert) != bool(self.tls_key):
            raise click.ClickException("Give both --tls-cert and --tls-key.")
        if not self.tls_cert:
            return self.domain
        with _friendly_errors():
            names = names_in(read_certificate(self.tls_cert))
        domain = self.domain or next((name for name in names if "*" not in name), "")
        if domain not in names and f"*.{domain.partition('.')[2]}" not in names:
            raise click.ClickException(
                f"{self.tls_cert} is for {', '.join(names) or 'no name'}. "
                "Give a name that it covers with --domain."
            )
        return domain


def _announce(domain: str, may_ask_at: datetime, folder: Path) -> None:
    if may_ask_at > datetime.now(UTC):
        click.echo(f"The last try failed. {CertificateStatus.read(folder).error}")
        click.echo(f"So as not to be locked out, the next waits until {may_ask_at:%H:%M:%S} UTC.")
    else:
        click.echo(f"Getting a certificate for {domain}.")


@contextmanager
def _friendly_errors() -> Iterator[None]:
    from fliperama.boot.https.issuing import CertificateError

    try:
        yield
    except CertificateError as error:
        raise click.ClickException(str(error)) from None
