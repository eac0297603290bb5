"""Opens the ports of `fliperama serve`, and says what is in the way if it cannot."""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import click
import psutil

BACKLOG = 2048


@contextmanager
def listening(
    host: str, port: int, flag: str = "--port", with_ipv6: bool = False
) -> Iterator[list[socket.socket]]:
    """`with_ipv6` adds that port on every IPv6 address, on a machine that has any."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(_listen(host, port, flag))]
        if with_ipv6:
            address = "::", listeners[0].getsockname()[1]
            with suppress(OSError):
                second = socket.create_server(address, family=socket.AF_INET6, backlog=BACKLOG)
                listeners.append(stack.enter_context(second))
        yield listeners


def _listen(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is taken. Stop {_user_of(port)}, or choose another with {flag}."
        elif error.errno == errno.EACCES:
            problem = (
                f"This user may not open port {port}. Use the systemd unit or the container, or "
                "run `sudo sysctl net.ipv4.ip_unprivileged_port_start=80`."
            )
        else:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
            problem = f"Cannot listen on {host}:{port} ({cause}). Check --host and {flag}."
        raise click.ClickException(problem) from None


def _user_of(port: int) -> str:
    with suppress(psutil.Error):
        for each in psutil.net_connections("tcp"):
            is_there = each.laddr and each.laddr.port == port
            if is_there and each.status == psutil.CONN_LISTEN and each.pid:
                return f"what is using it ({psutil.Process(each.pid).name()}, {each.pid})"
    return "what is using it"
