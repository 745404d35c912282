"""Settings and fixtures for every test."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.dashboard", "tests.support.studies"]

settings.register_profile(
    "quick", max_examples=30, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

if os.environ.get("ASSORTLAB_DATA"):
    # Tests change folder and start servers, so a relative path would go astray.
    os.environ["ASSORTLAB_DATA"] = str(Path(os.environ["ASSORTLAB_DATA"]).resolve())


def pytest_configure(config):
    config.addinivalue_line("markers", "data: needs the benchmark graphs in ASSORTLAB_DATA")


def pytest_runtest_setup(item):
    if item.get_closest_marker("data") and not os.environ.get("ASSORTLAB_DATA"):
        pytest.skip("set ASSORTLAB_DATA to the folder of benchmark graphs")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep downloads and stored results out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASSORTLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def private_projects(tmp_path_factory):
    """Keep projects out of the user's own folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASSORTLAB_PROJECTS", str(tmp_path_factory.mktemp("projects")))
        yield
