"""The names under which this machine can be reached."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from fliperama.boot.config import Config

EVERYWHERE = ("0.0.0.0", "::")
LOOPBACK_NAMES = ("localhost", ".localhost", "127.0.0.1", "[::1]")
# Containers and virtual machines have addresses that no phone in the room can reach.
VIRTUAL_ADAPTERS = ("br-", "docker", "tun", "utun", "vbox", "veth", "virbr", "vmnet")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def own_addresses() -> list[str]:
    """This machine's addresses, the likeliest to work on a home or school network first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        is_virtual = adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for entry in adapter.ips:
            address = ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            if not address.is_loopback:
                is_home = str(address).startswith("192.168.")
                rank = (address.version, address.is_link_local, is_virtual, not is_home)
                ranked.append((rank, str(address)))
    return [address for _, address in sorted(ranked)]


def allowed_hosts(config: Config) -> list[str]:
    hosts = [*LOOPBACK_NAMES, _bracketed(config.host)]
    if not is_loopback(config.host):
        full_name = socket.gethostname().lower()
        name = full_name.partition(".")[0]
        hosts += [full_name, name, f"{name}.local", f"{name}.lan", f"{name}.home"]
        hosts += map(_bracketed, own_addresses())
    if config.public_url:
        hosts.append(_bracketed(urlsplit(config.public_url).hostname or ""))
    return hosts


def local_url(config: Config) -> str:
    return _url("127.0.0.1" if config.host in EVERYWHERE else config.host, config.port)


def shared_url(config: Config) -> str:
    """The address to give to other people, or "" if only this machine can connect."""
    if config.public_url or is_loopback(config.host):
        return config.public_url
    hosts = own_addresses() if config.host in EVERYWHERE else [config.host]
    return _url(hosts[0], config.port) if hosts else ""


def _url(host: str, port: int) -> str:
    return f"http://{_bracketed(host)}:{port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
