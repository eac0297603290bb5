"""The real settings, on a throw-away folder, with a bus that serialises every message."""

import atexit
import os
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from fliperama.boot.databases import postgresql
from fliperama.boot.settings import *  # noqa: F403
from fliperama.boot.settings import CONFIG, DATABASES

_folder = Path(mkdtemp(prefix="fliperama-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

CONFIG = replace(CONFIG, data_dir=_folder)
SECRET_KEY = "for tests only"
BLOB_DIR = _folder / "blobs"
SCRATCH_DIR = _folder / "scratch"
BUS_SERIALISES = True
# A file, as in production: threads cannot share a database in memory without locking errors.
DATABASES["default"] |= {"NAME": _folder / "unused", "TEST": {"NAME": str(_folder / "database")}}
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
if os.environ.get("TEST_DATABASE") == "postgresql":  # conftest.py starts it, and adds the port.
    DATABASES["default"] = postgresql("postgresql://fliperama@127.0.0.1/fliperama")
