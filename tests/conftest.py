from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from iparse_cli.commands.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

TESTS = Path(__file__).parent


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data beside the checkout."""
    folder = TESTS.parent.parent / "shared"
    if not (folder / "treebanks").is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session")
def cases():
    """Small awkward inputs."""
    return TESTS / "cases"


@pytest.fixture(scope="session")
def iparse():
    """Run the command in this process, and check its exit status."""

    def run(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(main, [str(a) for a in arguments], input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result

    return run
