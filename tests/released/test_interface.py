"""A program that was written against a release keeps working."""

import pytest

from tests.released.interface import promises
from tests.released.machine import RELEASES

# Each has its upgrade step in the changelog.
REMOVED = {"nudges install --renew"}


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_name_command_flag_and_key_is_still_there(release):
    promised = release.with_suffix(".txt").read_text().splitlines()
    assert "nudges.decide" in promised
    assert sorted(set(promised) - set(promises()) - REMOVED) == []
