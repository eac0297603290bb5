"""What a match node tells Prometheus."""

from prometheus_client import Gauge, Histogram

MATCHES = Gauge("fliperama_matches", "Matches that this process is hosting")
INPUT_SECONDS = Histogram(
    "fliperama_input_seconds",
    "From reading an input to queueing its acknowledgement and relays",
    buckets=(0.00005, 0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1),
)
