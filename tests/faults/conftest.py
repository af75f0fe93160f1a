import pytest
from support.servers import new_database, setting


@pytest.fixture
def postgres():
    with new_database() as url:
        yield url


@pytest.fixture
def chroma():
    return setting("TOMPLUGIN_TEST_CHROMA")


@pytest.fixture(params=["sqlite", "postgres"])
def place(request, tmp_path):
    """Where checkpoints go, for `saver_at`."""
    if request.param == "sqlite":
        return tmp_path / "threads.sqlite"
    return request.getfixturevalue("postgres")
