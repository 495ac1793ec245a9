import pytest

from tests.support.programs import serving


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("line") / "data", DRAGOMAN_SIP__MAX_CALLS="4") as running:
        yield running
