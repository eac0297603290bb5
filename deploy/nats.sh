#!/bin/sh
# Starts NATS so that it acknowledges nothing before it is on the disk.
# Usage: NATS_TOKEN=... nats.sh STORE_DIR [other options of nats-server]
set -eu
store=${1:?Give the folder that NATS is to keep its data in.}
shift
PATH=$PATH:/usr/sbin
mkdir -p "$store"

# Before 2.10, NATS has no setting for this, but Linux has one: every write to a file with the
# attribute S waits for the disk, and new files inherit it from their folder.
case $(nats-server --version) in
*" v2."[0-9].*)
    chattr -R +S "$store" ||
        echo "Warning: a power cut can lose the last two minutes of what is in $store." \
            "Put it on ext4 or XFS, or install NATS 2.10 or later." >&2
    ;;
esac
exec nats-server --config "$(dirname "$0")/nats.conf" --store_dir "$store" "$@"
