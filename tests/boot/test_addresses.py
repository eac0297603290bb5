"""Which address a laptop gives to phones. The tables are written in each system's layout."""

from types import SimpleNamespace

import ifaddr
import pytest

from fliperama.boot import addresses, routing_table

LINUX = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT
eth0\t00000000\t0101A8C0\t0003\t0\t0\t20100\t00000000\t0\t0\t0
corp0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0
tun0\t00000000\t0100090A\t0003\t0\t0\t50\t00000000\t0\t0\t0
wlan0\t00000000\t0100140A\t0003\t0\t0\t600\t00000000\t0\t0\t0
docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0
"""
MACOS = """Routing tables

Internet:
Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                utun4
default            10.20.0.1          UGScIg                en0
192.168.64         link#20            UC              bridge100      !
"""
WINDOWS = """Tabela de rotas IPv4\r
Endereço de rede          Máscara   Ender. gateway       Interface   Custo\r
          0.0.0.0          0.0.0.0      192.168.1.1      192.168.1.5    281\r
          0.0.0.0          0.0.0.0       No vínculo         10.9.0.2      0\r
          0.0.0.0          0.0.0.0        10.20.0.1        10.20.0.7     35\r
Rotas persistentes:\r
          0.0.0.0          0.0.0.0      192.168.1.1       1\r
"""
LAPTOPS = {
    "linux": (
        LINUX,
        {"docker0": "172.17.0.1", "eth0": "192.168.1.5", "corp0": "10.8.0.2", "tun0": "10.9.0.2"},
    ),
    "darwin": (MACOS, {"bridge100": "192.168.64.1", "utun4": "10.9.0.2"}),
    "win32": (
        WINDOWS,
        {
            "Hyper-V Virtual Ethernet Adapter": "172.28.0.1",
            "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
            "Realtek PCIe GbE Family Controller": "192.168.1.5",
            "WireGuard Tunnel": "10.9.0.2",
        },
    ),
}
WI_FI = {"linux": "wlan0", "darwin": "en0", "win32": "Intel(R) Wi-Fi 6 AX201"}


def plug_in(monkeypatch, system, adapters):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in adapters.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(routing_table, "sys", SimpleNamespace(platform=system))


@pytest.mark.parametrize("system", LAPTOPS)
def test_the_real_adapter_on_the_default_route_comes_first(system, monkeypatch, tmp_path):
    table, others = LAPTOPS[system]
    plug_in(monkeypatch, system, others | {WI_FI[system]: "10.20.0.7"})
    (path := tmp_path / "table").write_bytes(table.encode("cp850"))
    monkeypatch.setattr(routing_table, "LINUX_TABLE", path)
    for command in ("WINDOWS_COMMAND", "BSD_COMMAND"):
        monkeypatch.setattr(routing_table, command, ("cat", path))
    first, *rest = addresses.own_addresses()
    assert (first, set(rest)) == ("10.20.0.7", set(others.values()))


def test_without_a_routing_table_a_home_network_comes_first(monkeypatch, tmp_path):
    plug_in(
        monkeypatch, "darwin", {"vmnet8": "192.168.9.1", "en1": "10.0.0.2", "en0": "192.168.0.7"}
    )
    monkeypatch.setattr(routing_table, "BSD_COMMAND", (tmp_path / "missing",))
    assert addresses.own_addresses() == ["192.168.0.7", "10.0.0.2", "192.168.9.1"]
