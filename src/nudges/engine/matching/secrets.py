"""Finding the secrets in a text, and masking them. All that nudges quotes goes through here."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from nudges.engine.facts import Facts
from nudges.engine.matching import tokens
from nudges.engine.matching.tokens import Secret
from nudges.front.variables import STOCK_VALUES, secret_values

MASK = "[masked by nudges: {}]"
URL_MARKS = ("://", "@")
_URL_PASSWORD = r"""://([^\s/:@'"`]{0,100}):(?!\d+[?#,;])([^\s/'"`]{1,200})@(?!sha256:)[\w\[]"""
_PLACEHOLDER = (
    r"\$[{(]|\$([A-Z_]+|[a-z_]+)$|%[(s]|%\w+%$|#?\{|[<\[*…]|[xX.]+$"
    r"|(?i:(my|your)?[_-]?(pass(wd|word)?|pwd?|secret|token)$)"
)
_STRUCTURE = ("type", "mimeType", "resultType")  # Fields of a result that are not its content.
_TYPE_NAME = r"[A-Za-z_]+(/[\w.+-]+)?"
MOST_LOOKED_UP = 64  # Of a text's values. Any further one is taken for a secret.


def find(text: str, facts: Facts | None = None) -> list[Secret]:
    """Tokens, the passwords in URLs and, with facts, the values of secret variables."""
    doubtful = list(_passwords(text))
    if facts and text:
        doubtful[:0] = _values(text, facts.secret_values())
        values = list(dict.fromkeys(text[one.start : one.end] for one in doubtful))[:MOST_LOOKED_UP]
        plain = facts.not_secret(values) if values else ()
        doubtful = [one for one in doubtful if text[one.start : one.end] not in plain]
    return apart([*doubtful, *tokens.find(text)])


def masked(text: str, facts: Facts | None = None) -> str:
    return with_masks(text, find(text, facts))


def without_values(text: str, variables: Sequence[tuple[str, str]]) -> str:
    """For variables that the facts do not know of."""
    return with_masks(text, apart(_values(text, secret_values(list(variables)))))


def without_secrets_of(text: str, source: str) -> str:
    """Only the secrets that `source` has are masked."""
    names = {source[one.start : one.end]: one.name for one in find(source)}
    return with_masks(text, apart(_values(text, names)))


def starred(text: str) -> str:
    """As `masked`, but every character stays in its place."""
    for one in find(text):
        text = text[: one.start] + re.sub(".", "*", text[one.start : one.end]) + text[one.end :]
    return text


def with_masks(text: str, found: Iterable[Secret]) -> str:
    pieces: list[str] = []
    at = 0
    for one in found:
        pieces += text[at : one.start], MASK.format(one.name)
        at = one.end
    return "".join([*pieces, text[at:]])


def with_texts(result: object, change: Callable[[str], str]) -> object:
    """A call's result, with each of its texts changed."""
    if isinstance(result, dict):
        values = (one if _is_structure(key, one) else with_texts(one, change) for key, one in result.items())
        # A key is part of the result's shape, unless it is itself a token.
        return dict(zip((change(key) if any(find(key)) else key for key in result), values, strict=True))
    if isinstance(result, list):
        return [with_texts(one, change) for one in result]
    return change(result) if isinstance(result, str) else result


def apart(found: Iterable[Secret]) -> list[Secret]:
    """In order. Those that overlap become one, with the name of the first."""
    joined: list[Secret] = []
    for one in sorted(found, key=lambda one: one.start):
        if joined and one.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(one.end, joined[-1].end))
        else:
            joined.append(one)
    return joined


def _is_structure(key: str, value: object) -> bool:
    """Such as `"type": "text"`. A tool's own data may have a field of the same name."""
    return key in _STRUCTURE and isinstance(value, str) and bool(re.fullmatch(_TYPE_NAME, value))


def _passwords(text: str) -> Iterator[Secret]:
    if all(mark in text for mark in URL_MARKS):
        for found in re.finditer(_URL_PASSWORD, text):
            user, password = found.groups()
            if password not in (user, *STOCK_VALUES) and not re.match(_PLACEHOLDER, password):
                yield Secret(*found.span(2), "password")


def _values(text: str, names: Mapping[str, str]) -> Iterator[Secret]:
    for value, name in names.items():
        at = text.find(value)
        while at >= 0:
            yield Secret(at, at + len(value), name)
            at = text.find(value, at + len(value))
