import pytest

from tests.services.songs.library import person


@pytest.fixture
def library(database, settings, tmp_path):
    """With folders of its own, so that a test can see all that it has stored."""
    settings.BLOB_DIR, settings.SCRATCH_DIR = tmp_path / "blobs", tmp_path / "scratch"


@pytest.fixture
def ana(library):
    return person("Ana")


@pytest.fixture
def bia(library):
    return person("Bia")
