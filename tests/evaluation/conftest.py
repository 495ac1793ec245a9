import pytest
from click.testing import CliRunner

from dragoman.cli import main


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    """Runs `dragoman eval` in an empty folder, having written a file for each keyword."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DRAGOMAN_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("DRAGOMAN_MT__EN_CS", "builtin")

    def run(command, given="", **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return CliRunner().invoke(main, ["eval", *command.split()], given, catch_exceptions=False)

    return run


@pytest.fixture
def refusal(evaluate):
    """The message of a command that must fail and print no result."""

    def run(*command, **files):
        result = evaluate(*command, **files)
        assert result.exit_code
        assert not result.stdout
        return result.stderr

    return run
