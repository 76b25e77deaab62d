import pytest


@pytest.fixture(params=["with the front", "without it"])
def scratch(scratch, request):
    scratch.has_front = request.param == "with the front"
    return scratch
