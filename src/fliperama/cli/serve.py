"""`fliperama serve`: checks the options, starts the server, and prints where to find it."""

import errno
import os
import socket
from contextlib import suppress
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
from fliperama.frontend.proxies import is_loopback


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
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 picks one.")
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
    port: int,
    lan: bool,
    host: str | None,
    data_dir: Path,
    public_url: str,
    only: tuple[str, ...],
    **cluster: str,
) -> None:
    """Run the arcade. Each option is also a variable: --data-dir is FLIPERAMA_DATA_DIR."""
    host = host or ("0.0.0.0" if lan else DEFAULT_HOST)
    data_dir = data_dir.expanduser().absolute()
    if cluster["nats_url"] and not os.environ.get("FLIPERAMA_SECRET_KEY"):
        raise click.ClickException("Give every process of a cluster the same FLIPERAMA_SECRET_KEY.")
    with _listen(host, port) as listener, data_folder.claimed(data_dir) as secret_key:
        port = listener.getsockname()[1]
        config = Config(data_dir, host, port, public_url, only, secret_key, **cluster)
        server_urls.check_urls(config)
        server_urls.check_database(config)
        data_folder.save_address(data_dir, _public_address(config))
        try:
            with suppress(KeyboardInterrupt):
                server.run(config, listener, on_ready=partial(_welcome, config))
        except DatabaseError as error:
            raise server_urls.database_problem(config, error) from None
        except CannotUpgrade as error:
            raise click.ClickException(str(error)) from None
    click.echo("Stopped.")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is taken. Stop what is using it, or choose another with --port."
        else:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
            problem = f"Cannot listen on {host}:{port} ({cause}). Check --host and --port."
        raise click.ClickException(problem) from None


def _public_address(config: Config) -> str:
    return addresses.shared_url(config) or addresses.local_url(config)


def _welcome(config: Config, setup_path: str | None = None) -> None:
    local, shared = addresses.local_url(config), addresses.shared_url(config)
    click.echo(f"Fliperama is open at {click.style(local, fg='cyan', bold=True)}")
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
