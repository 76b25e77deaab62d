"""A program that was written against a release keeps working."""

import pytest

from tests.released.interface import promises
from tests.released.machine import RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_name_argument_flag_and_key_is_still_there(release):
    promised = release.with_suffix(".txt").read_text().splitlines()
    assert "nudges.decide takes event at 0" in promised
    assert sorted(set(promised) - set(promises())) == []
