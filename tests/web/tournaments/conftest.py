import pytest

from fliperama.contracts.accounts import Role
from tests.services.accounts.people import client_as


@pytest.fixture
def gm(database):
    return client_as(Role.GM, "Gil")
