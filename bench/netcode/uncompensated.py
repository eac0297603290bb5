"""The `fliperama` command with lag compensation switched off: the server waits for nobody."""

from unittest.mock import patch

from fliperama.cli import main
from fliperama.services.matches.lag_allowance import LagAllowance

if __name__ == "__main__":
    with patch.object(LagAllowance, "ms", lambda self, now_ms: 0):
        main()
