#!/bin/sh
# Makes the Compose cluster's secrets, once. Each begins with a letter, or NATS would see a number.
set -eu
for name in key nats postgres; do
    [ -s "/secrets/$name" ] ||
        python -c 'import secrets; print("s" + secrets.token_hex(32))' > "/secrets/$name"
done
