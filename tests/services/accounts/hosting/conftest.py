from dataclasses import replace

import pytest

from fliperama.contracts.accounts import Role
from tests.services.accounts.people import client_as


@pytest.fixture
def data_dir(settings, tmp_path):
    settings.CONFIG = replace(settings.CONFIG, data_dir=tmp_path)
    return tmp_path


@pytest.fixture
def admin(database, data_dir):
    return client_as(Role.ADMIN, "Admin")
