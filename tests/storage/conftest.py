import pytest
from support.databases import Home


@pytest.fixture(params=["sqlite", "postgres"])
def home(request, tmp_path):
    """A new database of each kind."""
    with Home(request.param, tmp_path) as home:
        yield home


@pytest.fixture
def sqlite(tmp_path):
    with Home("sqlite", tmp_path) as home:
        yield home


@pytest.fixture
def postgres(tmp_path):
    with Home("postgres", tmp_path) as home:
        yield home
