"""What every page shares: the base template, styles, scripts, translations and errors."""
