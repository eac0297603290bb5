"""`fliperama user`: manages accounts directly in the database, even while a server runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

import click
from django.core.exceptions import ValidationError
from django.db import transaction

from fliperama.boot.config import Config
from fliperama.cli import data_dir as data_folder
from fliperama.cli import server_urls
from fliperama.contracts.accounts import BOT_LABEL, Role

# The service's modules are imported inside the commands, once Django is set up.
if TYPE_CHECKING:
    from fliperama.services.accounts.models import User

TOKEN_NAME = "fliperama user"


@click.group()
def user() -> None:
    """Look after accounts, whether or not the arcade is running."""


@user.command("list")
@data_folder.option
def list_users(data_dir: Path) -> None:
    """Print each account's name, e-mail and role."""
    with _connected(data_dir):
        from fliperama.services.accounts.models import User

        for account in User.objects.select_related("player").order_by("name_key"):
            role = Role(account.role).name.lower() if account.is_active else "banned"
            click.echo(f"{account.player.unique_name}\t{account.mailbox or '-'}\t{role}")


@user.command()
@click.argument("name")
@click.argument("email")
@click.option("--role", type=click.Choice([role.name.lower() for role in Role]), default="player")
@data_folder.option
def add(name: str, email: str, role: str, data_dir: Path) -> None:
    """Make an account, and print the link at which its owner chooses a password."""
    with _connected(data_dir) as config, transaction.atomic():
        from fliperama.services.accounts import recovery

        click.echo(
            data_folder.address(config)
            + recovery.reset_path(_create(name, email, Role[role.upper()]))
        )


@user.command("add-bot")
@click.argument("names", nargs=-1, required=True)
@data_folder.option
def add_bot(names: tuple[str, ...], data_dir: Path) -> None:
    """Make a bot account for each name, or none. Print each name with its API token."""
    lines = []
    with _connected(data_dir), transaction.atomic():
        from fliperama.services.accounts import tokens
        from fliperama.services.accounts.models import PLACEHOLDER_EMAIL_SUFFIX

        for name in names:
            try:
                bot = _create(
                    name, uuid4().hex + PLACEHOLDER_EMAIL_SUFFIX, Role.PLAYER, is_bot=True
                )
            except ValidationError as error:
                raise click.ClickException(f"{name}: {error.messages[0]}") from None
            lines.append(f"{bot.username}\t{tokens.make(bot, TOKEN_NAME)}")
    click.echo("\n".join(lines))


@user.command()
@click.argument("name")
@data_folder.option
def token(name: str, data_dir: Path) -> None:
    """Print a new API token for NAME."""
    with _connected(data_dir):
        from fliperama.services.accounts import tokens

        click.echo(tokens.make(_find(name), TOKEN_NAME))


@user.command("revoke-tokens")
@click.argument("name")
@data_folder.option
def revoke_tokens(name: str, data_dir: Path) -> None:
    """Revoke every API token of NAME."""
    with _connected(data_dir):
        from fliperama.services.accounts import tokens

        account = _find(name)
        tokens.revoke(account.tokens.all())
        click.echo(f"{account.username} has no tokens.")


@user.command("reset-link")
@click.argument("name")
@data_folder.option
def reset_link(name: str, data_dir: Path) -> None:
    """Print a link at which NAME chooses a new password. It works once, for 2 hours."""
    with _connected(data_dir) as config:
        from fliperama.services.accounts import recovery

        click.echo(data_folder.address(config) + recovery.reset_path(_find(name)))


@user.command("make-admin")
@click.argument("name")
@data_folder.option
def make_admin(name: str, data_dir: Path) -> None:
    """Make NAME an admin, and lift any ban on them."""
    with _connected(data_dir):
        from fliperama.services.accounts import roles

        account = _find(name)
        roles.set_role(account, Role.ADMIN)
        roles.lift_ban(account)
        click.echo(f"{account.username} is an admin.")


@user.command("totp-off")
@click.argument("name")
@data_folder.option
def totp_off(name: str, data_dir: Path) -> None:
    """Let NAME log in without a code from their authenticator app."""
    with _connected(data_dir):
        from fliperama.services.accounts import totp

        account = _find(name)
        totp.turn_off(account)
        click.echo(f"{account.username} now logs in with the password alone.")


@user.command("sso-optional")
@data_folder.option
def sso_optional(data_dir: Path) -> None:
    """Let people log in with passwords and cards again, where single sign-on is the only way in."""
    with _connected(data_dir):
        from fliperama.services.accounts.models import SignOnProvider

        SignOnProvider.objects.update(is_only=False)
        click.echo("Passwords work again. For a new one, run `fliperama user reset-link NAME`.")
        click.echo("Guests and sign-ups stay off until an admin turns them on.")


@contextmanager
def _connected(folder: Path) -> Iterator[Config]:
    config = data_folder.existing_config(folder)
    if config.nats_url:
        config = replace(config, parts=("accounts",))
    server_urls.check_database(config)
    try:
        with server_urls.connected(config):
            yield config
    except ValidationError as error:
        raise click.ClickException(" ".join(error.messages)) from None


def _create(name: str, email: str, role: Role, is_bot: bool = False) -> "User":
    from fliperama.services.accounts import players
    from fliperama.services.accounts.models import User
    from fliperama.services.accounts.pages import fields

    account = User(
        username=fields.clean_unused_name(fields.name_field().clean(name)),
        email=fields.clean_unused_email(fields.email_field().clean(email)),
        role=role,
        is_bot=is_bot,
    )
    account.set_unusable_password()
    account.save()
    players.create(account)
    return account


def _find(name: str) -> "User":
    from fliperama.services.accounts.models import User

    name = name.removesuffix(BOT_LABEL)
    account = User.objects.named(name) or User.objects.filter(email__iexact=name).first()
    if account is None:
        raise click.ClickException(f"No account is called {name}. See `fliperama user list`.")
    return account
