import pytest

from tests.support.picture import shared_tab


@pytest.fixture(scope="session")
def opened(chromium, shared_server):
    """Opens a link and gives its Picture. A link says all the settings, so tests can share the tab."""
    with shared_tab(chromium, shared_server) as opened:
        yield opened
