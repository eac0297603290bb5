"""Keeps the certificate that new connections get: a school's own, or one that the arcade renews."""

import logging
import ssl
import time
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from threading import Thread

from cryptography import x509
from msgspec.structs import replace

from fliperama.boot.https.issuing import CertificateError, CertificateRefused, issue, save_privately
from fliperama.runtime.status_files import CertificateStatus

RETRY = timedelta(hours=1)
WAITS_MIN = (1, 5, 15, 45)
"""After each refusal within `RETRY`. Let's Encrypt locks a name out after five in an hour."""
FILE_CHECK_S = 60

logger = logging.getLogger(__name__)


def read_certificate(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificates(path.read_bytes())[0]
    except OSError as error:
        raise CertificateError(f"Cannot read {path} ({error.strerror}).") from None
    except ValueError:
        raise CertificateError(f"{path} has no certificate in PEM format.") from None


def names_in(certificate: x509.Certificate) -> list[str]:
    try:
        listed = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    except x509.ExtensionNotFound:
        return []
    return [name.lower() for name in listed.value.get_values_for_type(x509.DNSName)]


class CertificateFiles:
    """Serves the certificate in two files, and takes up a new one that is put in their place."""

    is_renewed = False

    def __init__(self, data_dir: Path, chain: Path, key: Path) -> None:
        self._data_dir, self._chain, self._key = data_dir, chain, key

    def start(self) -> ssl.SSLContext:
        """Returns the context to listen with. Raises `CertificateError` if there is none."""
        self._load()
        Thread(target=self._keep_current, name="certificate", daemon=True).start()
        listening = self._current

        def use_current(connection: ssl.SSLObject | ssl.SSLSocket, *_: object) -> None:
            connection.context = self._current

        listening.sni_callback = use_current
        return listening

    def _load(self) -> None:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        certificate = read_certificate(self._chain)
        try:
            context.load_cert_chain(self._chain, self._key, password=lambda: "")
        except ssl.SSLError:
            raise CertificateError(
                f"{self._key} is not the key of {self._chain}, in PEM format and with no password."
            ) from None
        except OSError as error:
            raise CertificateError(f"Cannot read {self._key} ({error.strerror}).") from None
        self._current, self._certificate = context, certificate
        self._note(expires_at=certificate.not_valid_after_utc, is_renewed=self.is_renewed, error="")

    def _keep_current(self) -> None:
        while True:
            try:
                self._wait_and_refresh()
            except Exception as error:  # The old certificate goes on being served.
                logger.error("The certificate could not be replaced: %s", error)
                self._note(error=str(error))

    def _wait_and_refresh(self) -> None:
        time.sleep(FILE_CHECK_S)
        self._load()

    def _note(self, **changes: object) -> None:
        replace(CertificateStatus.read(self._data_dir), **changes).write(self._data_dir)


class RenewedCertificate(CertificateFiles):
    """Gets a certificate at the first start, and another when a third of its life is left."""

    is_renewed = True

    def __init__(
        self, data_dir: Path, domain: str, directory_url: str, answers: dict[str, str]
    ) -> None:
        # A trial against a staging authority must not leave its certificate in use afterwards.
        folder = data_dir / "certificates" / sha256(directory_url.encode()).hexdigest()[:12]
        super().__init__(data_dir, folder / f"{domain}.pem", folder / f"{domain}.pem")
        self._terms = domain, directory_url, folder / "account.key", answers
        self._tried_at = datetime.min.replace(tzinfo=UTC)

    @property
    def exists(self) -> bool:
        return self._chain.exists()

    @property
    def may_ask_at(self) -> datetime:
        """It is kept in a file, since a service manager starts a failed server again at once."""
        if not (refusals := CertificateStatus.read(self._data_dir).refused_at):
            return datetime.min.replace(tzinfo=UTC)
        return refusals[-1] + timedelta(minutes=WAITS_MIN[: len(refusals)][-1])

    def start(self) -> ssl.SSLContext:
        if not self.exists:
            _sleep_until(self.may_ask_at)
            self._obtain()
        return super().start()

    def _wait_and_refresh(self) -> None:
        expiry = self._certificate.not_valid_after_utc
        life = expiry - self._certificate.not_valid_before_utc
        retry_at = self._tried_at + min(RETRY, life / 10)
        _sleep_until(max(expiry - life / 3, retry_at, self.may_ask_at))
        self._obtain()
        self._load()
        logger.info("The certificate was renewed")

    def _obtain(self) -> None:
        status, self._tried_at = CertificateStatus.read(self._data_dir), datetime.now(UTC)
        try:
            save_privately(self._chain, issue(*self._terms))
        except CertificateRefused as error:
            recent = (at for at in status.refused_at if at > self._tried_at - RETRY)
            self._note(refused_at=(*recent, self._tried_at), error=str(error))
            raise


def _sleep_until(moment: datetime) -> None:
    while (left_s := (moment - datetime.now(UTC)).total_seconds()) > 0:
        time.sleep(min(left_s, FILE_CHECK_S))  # A sleep does not count a machine's suspension.
