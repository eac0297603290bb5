import pytest

from fliperama.contracts.accounts import Role
from tests.services.accounts.people import client_as
from tests.web.groups.steps import make_group


@pytest.fixture
def gm(database):
    return client_as(Role.GM, "Gil")


@pytest.fixture
def group(gm):
    """The path of the GM's empty group."""
    return make_group(gm, "6B")
