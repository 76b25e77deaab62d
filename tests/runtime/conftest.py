from tests.install.conftest import machine, nudges  # noqa: F401
