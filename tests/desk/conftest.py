import pytest

from nudges.desk import bell
from tests.desk.desk import Desk


@pytest.fixture
def desk(inside, monkeypatch):
    made = Desk(inside)
    monkeypatch.setenv("PATH", inside.env["PATH"])
    yield made
    made.close()


@pytest.fixture
def unattended(desk, monkeypatch):
    """`desk`, where calls made in this process start no waiter, so that the test's clock is the only one."""
    monkeypatch.setattr(bell, "summon", lambda: None)
    return desk
