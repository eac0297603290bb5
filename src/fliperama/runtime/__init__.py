"""What every service runs on besides the bus: periodic jobs, uptime, rate limits and locks."""
