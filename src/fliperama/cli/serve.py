"""`fliperama serve`: checks the options, starts the server, and prints where to find it."""

import os
import socket
import ssl
import subprocess
import sys
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import click
import segno
from django.db import DatabaseError

from fliperama.boot import addresses, server
from fliperama.boot.config import DEFAULT_DATA_DIR, DEFAULT_HOST, DEFAULT_PORT, PARTS, Config
from fliperama.boot.upgrade import CannotUpgrade
from fliperama.cli import data_dir as data_folder
from fliperama.cli import server_urls
from fliperama.cli.https import HTTP_PORT, HTTPS_PORT, LETS_ENCRYPT, Https, parse_domain
from fliperama.cli.listening import listening
from fliperama.frontend.proxies import is_loopback
from fliperama.runtime.staged_restore import StagedRestore
from fliperama.runtime.status_files import CertificateStatus

FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def _parse_parts(_context: click.Context, _option: click.Parameter, text: str) -> tuple[str, ...]:
    names = {name.strip().lower() for name in text.split(",")} - {""}
    if names - set(PARTS):
        raise click.BadParameter(f"choose from {', '.join(PARTS)}.")
    return tuple(part for part in PARTS if part in names or not names)


def _parse_url(_context: click.Context, _option: click.Parameter, text: str) -> str:
    """Normalise the URL to the form in which a browser writes it in `Origin`."""
    if not text:
        return ""
    with suppress(ValueError):
        url = urlsplit(text.lower())
        usual_port = {"http": 80, "https": 443}.get(url.scheme)
        extras = url.path.strip("/") or url.query or url.fragment or url.username
        if usual_port and url.hostname and not extras and url.port != 0:
            return f"{url.scheme}://{url.netloc.removesuffix(f':{usual_port}')}"
    raise click.BadParameter("give a scheme and a host only, such as https://arcade.example.org.")


@click.command(context_settings={"auto_envvar_prefix": "FLIPERAMA", "show_default": True})
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"0 picks one.  [default: {DEFAULT_PORT}, or {HTTPS_PORT} with HTTPS]",
)
@click.option(
    "--domain",
    default="",
    callback=parse_domain,
    help="Serve HTTPS to everyone under this name, with a certificate from Let's Encrypt.",
)
@click.option("--tls-cert", type=FILE, help="Serve HTTPS with this certificate chain, in PEM.")
@click.option("--tls-key", type=FILE, help="The private key of --tls-cert.")
@click.option(
    "--http-port",
    type=click.IntRange(0, 65535),
    default=HTTP_PORT,
    help="With HTTPS, the port that redirects to it.",
)
@click.option("--acme-directory", default=LETS_ENCRYPT, help="Where certificates come from.")
@click.option("--lan", is_flag=True, help="Let other devices on the network join.")
@click.option("--host", help=f"The address to listen on.  [default: {DEFAULT_HOST}]")
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path, readable=False),
    default=DEFAULT_DATA_DIR,
    help="Where the database, the replays and the secret key are kept.",
)
@click.option(
    "--public-url",
    default="",
    callback=_parse_url,
    help="The address that players use, if a proxy or a name stands in front.",
)
@click.option(
    "--only",
    default="",
    metavar="SERVICE,...",
    callback=_parse_parts,
    help=f"Run only some of: {', '.join(PARTS)}.",
)
@click.option(
    "--database-url",
    default="",
    help="A postgresql:// URL instead of SQLite. {service} in it stands for the service's name.",
)
@click.option("--nats-url", default="", help="Join the cluster that meets on this NATS server.")
@click.option("--advertise", default="", help="The host at which Caddy reaches this match node.")
def serve(
    port: int | None,
    domain: str,
    tls_cert: Path | None,
    tls_key: Path | None,
    http_port: int,
    acme_directory: str,
    lan: bool,
    host: str | None,
    data_dir: Path,
    public_url: str,
    only: tuple[str, ...],
    **cluster: str,
) -> None:
    """Run the arcade. Each option is also a variable: --data-dir is FLIPERAMA_DATA_DIR."""
    https = Https(domain, tls_cert, tls_key, http_port, acme_directory)
    host = host or ("0.0.0.0" if lan or https.is_wanted else DEFAULT_HOST)
    if port is None:
        port = HTTPS_PORT if https.is_wanted else DEFAULT_PORT
    data_dir, variables = data_dir.expanduser().absolute(), dict(os.environ)
    if cluster["nats_url"] and not os.environ.get("FLIPERAMA_SECRET_KEY"):
        raise click.ClickException("Give every process of a cluster the same FLIPERAMA_SECRET_KEY.")
    if https.is_wanted and (cluster["nats_url"] or public_url.startswith("http:")):
        raise click.ClickException("HTTPS goes with neither a cluster nor an http:// --public-url.")
    with (
        listening(host, port, with_ipv6=https.is_wanted and host == "0.0.0.0") as listeners,
        data_folder.claimed(data_dir) as secret_key,
    ):
        port = listeners[0].getsockname()[1]
        config = Config(
            data_dir,
            host,
            port,
            public_url,
            only,
            secret_key,
            serves_tls=https.is_wanted,
            **cluster,
        )
        if https.is_wanted:
            own_url = https.url(port)  # It also checks the certificate's name.
            config = replace(config, public_url=public_url or own_url)
        elif CertificateStatus.read(data_dir).expires_at:
            CertificateStatus().write(data_dir)
        server_urls.check_urls(config)
        server_urls.check_database(config)
        data_folder.save_addresses(data_dir, _public_address(config), addresses.local_url(config))
        with https.started(config) if https.is_wanted else nullcontext() as tls:
            _run(config, listeners, tls)
    if StagedRestore(data_dir).is_ready:
        _start_again(port, variables)
    click.echo("Stopped.")


def _run(config: Config, listeners: list[socket.socket], tls: ssl.SSLContext | None) -> None:
    try:
        with suppress(KeyboardInterrupt):
            server.run(config, listeners, tls, on_ready=partial(_welcome, config))
    except DatabaseError as error:
        raise server_urls.database_problem(config, error) from None
    except CannotUpgrade as error:
        raise click.ClickException(str(error)) from None


def _start_again(port: int, variables: dict[str, str]) -> None:
    """Become a new process, since Django cannot change its database or its key."""
    click.echo("Starting again, with the restored data.")
    command = [sys.executable, "-m", "fliperama", *sys.argv[1:], "--port", str(port)]
    if sys.platform == "win32":  # Its `exec` would give the console back.
        sys.exit(subprocess.call(command, env=variables))
    os.execve(sys.executable, command, variables)


def _public_address(config: Config) -> str:
    return addresses.shared_url(config) or addresses.local_url(config)


def _welcome(config: Config, setup_path: str | None = None) -> None:
    local, shared = addresses.local_url(config), addresses.shared_url(config)
    opening = config.public_url if config.serves_tls else local
    click.echo(f"Fliperama is open at {click.style(opening, fg='cyan', bold=True)}")
    if config.nats_url:
        click.echo(f"It runs {', '.join(config.parts)} for a cluster.")
    elif shared:
        click.echo(f"Other devices join at {click.style(shared, fg='magenta', bold=True)}")
        try:
            segno.make_qr(shared).terminal(compact=True, border=2)
        except UnicodeEncodeError:  # The console has no half blocks.
            segno.make_qr(shared).terminal(border=2)
        if others := addresses.other_urls(config):
            click.echo("\n  ".join(["If that does not open on a phone, try:", *others]))
    elif is_loopback(config.host):
        click.echo("Only this machine can reach it. Add --lan to let others on the network join.")
    else:
        click.echo("This machine is on no network, so nobody else can join.")
    if setup_path:
        link = click.style((config.public_url or local) + setup_path, fg="yellow", bold=True)
        click.echo(f"There is no admin yet. This link makes the first one, once:\n  {link}")
    click.echo(f"Data is kept in {config.data_dir}. Press Ctrl-C to stop.")
