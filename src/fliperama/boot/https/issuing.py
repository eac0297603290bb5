"""Gets a certificate from an ACME authority such as Let's Encrypt, by the HTTP challenge."""

import socket
from contextlib import suppress
from pathlib import Path

import requests
from acme import challenges, client, crypto_util, errors, messages
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from josepy.jwa import ES256
from josepy.jwk import JWKEC

from fliperama.boot import addresses

TIMEOUT_S = 20


class CertificateError(Exception):
    """Its message tells the host what happened, and what to do."""


class CertificateRefused(CertificateError):
    """The authority has said no. It allows only a few such failures an hour."""


def issue(domain: str, directory_url: str, account_key: Path, answers: dict[str, str]) -> bytes:
    """Returns a new private key and its chain, in PEM. `answers` is what port 80 serves."""
    try:
        authority, key = _connect(directory_url, account_key), _new_key()
        order = authority.new_order(crypto_util.make_csr(key, [domain]))
        for authorization in order.authorizations:
            if authorization.body.status == messages.STATUS_PENDING:
                _answer(authority, authorization.body, answers)
        return key + str(authority.poll_and_finalize(order).fullchain_pem).encode()
    except errors.ValidationError as error:
        tried = (each for failed in error.failed_authzrs for each in failed.body.challenges)
        problem = next((each.error for each in tried if each.error), None)
        raise CertificateRefused(_explain(domain, problem)) from None
    except errors.TimeoutError:
        raise CertificateError("The certificate authority took too long. Try again.") from None
    except errors.Error as error:
        raise CertificateRefused(f"The certificate authority refused {domain}: {error}") from None
    except requests.exceptions.SSLError:
        raise CertificateError(
            f"This machine does not trust {directory_url}. For a private certificate authority, "
            "set REQUESTS_CA_BUNDLE to the file of its root."
        ) from None
    except (requests.RequestException, ValueError) as error:  # acme raises both for a dead link.
        raise CertificateError(
            f"Cannot reach the certificate authority at {directory_url} ({error}). "
            "See that this machine can reach the internet."
        ) from None
    finally:
        answers.clear()


def save_privately(path: Path, data: bytes) -> None:
    draft = path.with_suffix(".draft")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft.touch(mode=0o600)
    draft.write_bytes(data)
    draft.replace(path)


def _connect(directory_url: str, account_key: Path) -> client.ClientV2:
    if not account_key.exists():
        save_privately(account_key, _new_key())
    key = JWKEC.load(account_key.read_bytes())
    network = client.ClientNetwork(key, alg=ES256, user_agent="fliperama", timeout=TIMEOUT_S)
    authority = client.ClientV2(client.ClientV2.get_directory(directory_url, network), network)
    try:
        authority.new_account(messages.NewRegistration.from_data(terms_of_service_agreed=True))
    except errors.ConflictError as existing:
        known = messages.RegistrationResource(body=messages.Registration(), uri=existing.location)
        authority.query_registration(known)
    return authority


def _answer(
    authority: client.ClientV2, authorization: messages.Authorization, answers: dict[str, str]
) -> None:
    for offered in authorization.challenges:
        if isinstance(offered.chall, challenges.HTTP01) and authority.net.key:
            response, answer = offered.chall.response_and_validation(authority.net.key)
            answers[offered.chall.path] = answer
            authority.answer_challenge(offered, response)
            return
    raise CertificateError("The certificate authority offers no HTTP challenge. Use --tls-cert.")


def _explain(domain: str, problem: messages.Error | None) -> str:
    said = f"The certificate authority said: {problem.detail}" if problem else ""
    own = ", ".join(addresses.own_addresses()[:4]) or "none"
    found = ""
    with suppress(OSError):
        found = ", ".join(sorted({str(each[4][0]) for each in socket.getaddrinfo(domain, 80)}))
    if not found or (problem and problem.code == "dns"):
        return (
            f"No DNS record of {domain} can be found. Add an A record with this machine's public "
            f"address, wait a few minutes, and try again. {said}"
        )
    return (
        f"The DNS record of {domain} does not lead to port 80 of this machine. It has {found}, and "
        f"this machine's own addresses are {own}. Correct its A and AAAA records, or let port 80 "
        f"through the firewall or the router. {said}"
    )


def _new_key() -> bytes:
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
