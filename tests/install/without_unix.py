"""The `fliperama` command, in a Python that lacks what Python on Windows lacks."""

import asyncio
import os
import signal
import socket
import sys

# These have Windows code of their own, and choose by the system as they are imported.
import filelock  # noqa: F401
import ifaddr  # noqa: F401
import platformdirs  # noqa: F401
import psutil  # noqa: F401

if __name__ == "__main__":
    for module in ("fcntl", "grp", "pwd", "resource", "syslog", "termios", "tty", "uvloop"):
        sys.modules[module] = None
    for owner, names in {
        os: ("fork", "geteuid", "getloadavg", "getuid", "killpg", "nice", "setsid", "uname"),
        signal: ("SIGALRM", "SIGHUP", "SIGKILL", "SIGQUIT", "SIGUSR1", "alarm", "setitimer"),
        socket: ("SO_REUSEPORT",),
        asyncio.SelectorEventLoop: ("add_signal_handler",),
    }.items():
        for name in names:
            delattr(owner, name)

    from fliperama.cli import main

    main()
