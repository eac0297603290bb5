"""The `fliperama` command with lag compensation switched off: the server waits for nobody."""

from unittest.mock import patch

from fliperama.cli import main
from fliperama.services.matches.allowance import Allowance

if __name__ == "__main__":
    with patch.object(Allowance, "ms", lambda self, now_ms: 0):
        main()
