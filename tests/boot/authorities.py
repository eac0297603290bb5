"""Certificate authorities for tests: Pebble with its own DNS server, and a self-signed file."""

import json
from datetime import UTC, datetime, timedelta

import httpx
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tools.cluster.processes import Process, free_port, is_listening


def self_signed(folder, *names):
    """Writes a certificate and its key, and returns their paths."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name.from_rfc4514_string("CN=test")
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=60))
        .add_extension(x509.SubjectAlternativeName(map(x509.DNSName, names)), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, chain_file, key_file = serialization.Encoding.PEM, folder / "cert.pem", folder / "key.pem"
    plainly = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    key_file.write_bytes(key.private_bytes(pem, *plainly))
    chain_file.write_bytes(certificate.public_bytes(pem))
    return chain_file, key_file


class Pebble:
    """It looks for every name at `http_port` of this machine, unless its DNS says otherwise."""

    def __init__(self, folder, life_s=90 * 86_400):
        self.http_port, port, self._manager, dns, self._dns_manager = (
            free_port() for _ in range(5)
        )
        self.url = f"https://localhost:{port}/dir"
        self.own_certificate, key = self_signed(folder, "localhost")
        settings = {
            "listenAddress": f"127.0.0.1:{port}",
            "managementListenAddress": f"127.0.0.1:{self._manager}",
            "certificate": str(self.own_certificate),
            "privateKey": str(key),
            "httpPort": self.http_port,
            "certificateValidityPeriod": life_s,
        }
        (folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
        unused = (f"-{flag}=" for flag in ("defaultIPv6", "http01", "https01", "tlsalpn01"))
        places = f"-dns01=127.0.0.1:{dns}", f"-management=127.0.0.1:{self._dns_manager}"
        self._dns = Process(
            folder / "dns.log",
            ["pebble-challtestsrv", *places, *unused],
            lambda: is_listening(self._dns_manager) and is_listening(dns),
        )
        self.authority = Process(
            folder / "pebble.log",
            ["pebble", "-config=pebble.json", f"-dnsserver=127.0.0.1:{dns}"],
            lambda: is_listening(port) and is_listening(self._manager),
            {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"},
        )

    def __enter__(self):
        self._dns.start()
        self.authority.start()
        return self

    def __exit__(self, *_):
        self.authority.stop()
        self._dns.stop()

    def root(self):
        url = f"https://127.0.0.1:{self._manager}/roots/0"
        return httpx.get(url, verify=False, trust_env=False).text

    def change_dns(self, action, **details):
        url = f"http://127.0.0.1:{self._dns_manager}/{action}"
        httpx.post(url, json=details, trust_env=False).raise_for_status()
