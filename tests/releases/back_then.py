"""The `fliperama` command, with Django's clock set back to the time in `PINNED_AT`.

Without it, the logins, rooms and paused matches of a golden folder would expire as it ages.
"""

import os
from datetime import UTC, datetime

from django.utils import timezone

from fliperama.cli import main

if __name__ == "__main__":
    age = datetime.now(UTC) - datetime.fromisoformat(os.environ["PINNED_AT"])
    timezone.now = lambda: datetime.now(UTC) - age
    main()
