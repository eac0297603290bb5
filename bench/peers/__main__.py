"""`python -m bench.peers` installs the peers' packages, which tsc needs as well."""

from bench.peers import install

install()
