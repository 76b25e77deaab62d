"""`requires`: the versions of nudges that a rule file is written for."""

from collections.abc import Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

import nudges
from nudges.rules import values
from nudges.rules.document import Node
from nudges.rules.problems import ConfigError, at_line

CONSEQUENCE = "Until then, only the rules that it understands apply."


def for_this_version() -> str:
    running = Version(nudges.__version__)
    return f">={running.major}.{running.minor}"


def unmet(node: Node | None) -> Iterator[ConfigError]:
    try:
        if node is not None:
            with at_line(node.line):
                _check(values.text(node))
    except ConfigError as error:
        yield error


def _check(written: str) -> None:
    try:
        wanted = SpecifierSet(written)
    except InvalidSpecifier:
        raise ConfigError(
            f'requires: "{written}" is no range of versions. Write it as in "{for_this_version()}".'
        ) from None
    if not wanted.contains(nudges.__version__, prereleases=True):
        raise ConfigError(
            f"the rules require nudges {written}, and this is {nudges.__version__}. "
            f"Run `nudges update`, and then the command that it prints. {CONSEQUENCE}"
        )
