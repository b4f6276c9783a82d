import github_host
import pytest


@pytest.fixture
def host(project):
    """GitHub's stand-in, serving `project` as a private repository."""
    with github_host.serving(project.path) as stand_in:
        yield stand_in
