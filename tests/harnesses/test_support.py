import pytest

from nudges import harnesses
from tests.agents.rig import AGENTS, pins
from tests.harnesses import support


def test_the_support_table_is_that_of_the_harnesses():
    assert support.PAGE.read_text() == support.page(), "Run `python -m tests.harnesses.support`."


@pytest.mark.parametrize("name", harnesses.NAMES)
def test_a_harness_names_the_version_that_is_run(name):
    assert harnesses.load(name).version == (pins.version(name) if name in AGENTS else "")
