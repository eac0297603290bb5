#!/bin/sh
# Runs a `fliperama` command as a member of the Compose cluster.
set -eu
export FLIPERAMA_SECRET_KEY="$(cat /secrets/key)"
export FLIPERAMA_NATS_URL="nats://$(cat /secrets/nats)@nats:4222"
export FLIPERAMA_DATABASE_URL="postgresql://fliperama:$(cat /secrets/postgres)@postgres/fliperama_{service}"
exec fliperama "$@"
