from tests.reports import nudges, report  # noqa: F401
