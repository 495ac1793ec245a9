import pytest

from tests.support.programs import serving


@pytest.fixture(scope="session")
def brief_prompts(tmp_path_factory):
    """Calls take real time, so most tests skip the long greeting."""
    path = tmp_path_factory.mktemp("prompts") / "brief.toml"
    path.write_text(
        '[en]\nintroduction = "Hello."\nemergency = "Go."\npress_for_help = "On."\n'
        'blocked = "You are blocked."\ntoo_many_calls = "Too many calls."\n'
        '[cs]\nintroduction = "Dobrý den."\n',
        encoding="utf-8",
    )
    return {"DRAGOMAN_CALLS__PROMPTS": str(path)}


@pytest.fixture(scope="session")
def service(tmp_path_factory, brief_prompts):
    data = tmp_path_factory.mktemp("line") / "data"
    with serving(
        data, DRAGOMAN_SIP__MAX_CALLS="4", DRAGOMAN_SIP__SRTP="true", **brief_prompts
    ) as running:
        yield running
