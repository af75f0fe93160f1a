import pytest
from hypothesis import HealthCheck, settings

from tomplugin import embeddings
from tomplugin.errors import ModelError

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def by_meaning():
    """Skips a test that needs the embedding model, where that cannot be fetched."""
    try:
        embeddings.embed(["ready"])
    except ModelError as error:
        pytest.skip(str(error))
