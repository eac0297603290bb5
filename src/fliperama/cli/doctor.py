"""`fliperama doctor`: says whether all is well, as the admin area's first page does."""

import ssl
from dataclasses import replace
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit
from uuid import UUID

import click

from fliperama import bus
from fliperama.cli import data_dir as data_folder
from fliperama.cli import server_urls
from fliperama.contracts.accounts import Actor, Role
from fliperama.contracts.hosting import CheckHealth, HealthCheck, Verdict

HOST = Actor(UUID(int=0), "", "", is_guest=False, role=Role.ADMIN)
"""Whoever can read the data folder may know what an admin does."""
MARKS = {
    Verdict.FINE: ("ok", "green"),
    Verdict.NOTICE: ("note", "yellow"),
    Verdict.PROBLEM: ("PROBLEM", "red"),
}
WHILE_RUNNING = ("people", "services")
TIMEOUT_S = 12


@click.command()
@data_folder.option
@click.option(
    "--ready", is_flag=True, help="Only check that the server is up, as a container does."
)
def doctor(data_dir: Path, ready: bool) -> None:
    """Check the arcade, and say what to do about each problem. Exits with 1 if there is one."""
    config = None if ready else data_folder.existing_config(data_dir)
    checks = [_check_server(data_dir.expanduser())]
    if config:
        is_stopped = checks[0].verdict is Verdict.PROBLEM and not config.nats_url
        if config.nats_url:  # With no service of its own, it asks the cluster's.
            config = replace(config, parts=("web",))
        public_url = config.public_url or data_folder.address(config)
        server_urls.check_database(config)
        with server_urls.connected(replace(config, public_url=public_url)):
            found = bus.ask(CheckHealth(HOST))
        checks += [check for check in found if not (is_stopped and check.id in WHILE_RUNNING)]
    for check in checks:
        mark, colour = MARKS[check.verdict]
        click.echo(f"{click.style(f'{mark:8}', fg=colour)}{check.title}: {check.text}")
        if check.advice:
            click.echo(f"{'':8}{check.advice}")
    if any(check.verdict is Verdict.PROBLEM for check in checks):
        raise SystemExit(1)


def _check_server(data_dir: Path) -> HealthCheck:
    url = urlsplit(data_folder.local_address(data_dir))
    if url.scheme == "https":  # The certificate is for the public name, and nothing secret is sent.
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        server: HTTPConnection = HTTPSConnection(url.netloc, timeout=TIMEOUT_S, context=tls)
    else:
        server = HTTPConnection(url.netloc, timeout=TIMEOUT_S)
    try:
        server.request("GET", "/readyz")
        response = server.getresponse()
        problem = "" if response.status == 200 else response.read(200).decode(errors="replace")
    except (OSError, HTTPException):
        problem = f"Nothing answers at {url.geturl()}."
    finally:
        server.close()
    if problem:
        advice = "Read its log, and start it with `fliperama serve` if it has stopped."
        return HealthCheck("server", "Server", Verdict.PROBLEM, problem.strip(), advice)
    return HealthCheck("server", "Server", Verdict.FINE, "It is running.")
