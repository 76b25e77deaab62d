"""Outside programs that some tests need."""

import os
import shutil

import pytest

from tests.scratch import SEARCH_PATH


def require(*programs):
    """Skip the test where a program is absent, except in CI, which has to install them all."""
    missing = ", ".join(program for program in programs if not shutil.which(program, path=SEARCH_PATH))
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"not installed: {missing}")
