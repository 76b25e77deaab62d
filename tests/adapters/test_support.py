import pytest

from nudges.agents import registry
from tests.adapters import support
from tests.agents.rig import AGENTS, pins


def test_the_support_table_is_that_of_the_harnesses():
    assert support.PAGE.read_text() == support.page(), "Run `python -m tests.adapters.support`."


@pytest.mark.parametrize("name", registry.NAMES)
def test_a_harness_names_the_version_that_is_run(name):
    assert registry.adapter(name).version == (pins.version(name) if name in AGENTS else "")
