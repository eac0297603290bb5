"""The names that the arcade makes up, such as Neon#4821."""

import re
import secrets

# Words that read the same in English and in Portuguese.
WORDS = (
    "Atlas", "Bingo", "Cosmos", "Delta", "Disco", "Laser", "Mega", "Neon", "Nitro", "Nova",
    "Pixel", "Plasma", "Quasar", "Radar", "Retro", "Sonar", "Turbo", "Ultra", "Vega", "Volt",
)  # fmt: skip
PATTERN = re.compile(f"({'|'.join(WORDS)})#[1-9][0-9]{{3}}")


def made_up_name(digits: int = 4) -> str:
    """No chosen name has a `#` before a digit, so none passes for one of these."""
    lowest = 10 ** (digits - 1)
    return f"{secrets.choice(WORDS)}#{lowest + secrets.randbelow(9 * lowest)}"
