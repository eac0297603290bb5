"""The Prometheus metrics of a match node."""

from prometheus_client import Counter, Gauge, Histogram

MATCHES = Gauge("fliperama_matches", "Matches that this process is hosting")
LOAD = Gauge("fliperama_loop_load", "The share of a core that the event loop has lately used")
REFUSED = Counter("fliperama_refused_sockets", "Sockets sent away because the node was full")
INPUTS_PER_SAMPLE = 16
"""Only some inputs are timed, because timing every one would slow them down."""
INPUT_SECONDS = Histogram(
    "fliperama_input_seconds",
    "From reading an input to queueing its acknowledgement and relays, for one in 16",
    buckets=(0.00005, 0.0001, 0.00025, 0.001, 0.005, 0.025, 0.1),
)
