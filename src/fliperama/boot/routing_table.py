"""Reads from the system's routing table which adapters have a default route.

Asking a socket for its source address would name the tunnel of a VPN that leaves that route alone.
"""

import re
import subprocess
import sys
from pathlib import Path

LINUX_TABLE = Path("/proc/net/route")
LINUX_ROW = r"^(?P<adapter>\S+)\s+0{8}\s+\S+\s+\S+\s+\d+\s+\d+\s+(?P<metric>\d+)\s+0{8}\s"
WINDOWS_COMMAND = ("route", "print", "-4", "0.0.0.0")
WINDOWS_ROW = r"^ *0\.0\.0\.0 +0\.0\.0\.0 +.+? (?P<adapter>\d+(?:\.\d+){3}) +(?P<metric>\d+)\s*$"
BSD_COMMAND = ("netstat", "-rn", "-f", "inet")
BSD_ROW = r"^default +\S+ +\S+ +(?:\d+ +)*(?P<adapter>[a-z]\S*)(?P<metric>)"
"""macOS lists its routes in the order in which it prefers them."""


def default_routes() -> list[str]:
    """The adapters with a default route, preferred first: by name or, on Windows, by address."""
    try:
        if sys.platform == "linux":
            table, row = LINUX_TABLE.read_text(errors="replace"), LINUX_ROW
        elif sys.platform == "win32":
            table, row = _output_of(WINDOWS_COMMAND), WINDOWS_ROW
        else:
            table, row = _output_of(BSD_COMMAND), BSD_ROW
    except (OSError, subprocess.SubprocessError):
        return []
    routes = sorted(re.finditer(row, table, re.MULTILINE), key=lambda r: int(r["metric"] or 0))
    return [route["adapter"] for route in routes]


def _output_of(command: tuple[str, ...]) -> str:
    return subprocess.run(command, capture_output=True, timeout=5).stdout.decode("latin-1")
