"""Reading the `.nudges.json` of the npm package @snevins/nudges: for each event, a list of messages."""

import difflib
import json
import re

from nudges.model.event import ENDINGS, GIT
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Rule, Trigger
from nudges.rules import patterns
from nudges.rules.document import CURLY
from nudges.rules.problems import ConfigError, Loaded, Problem

OPTIMISER = "user-prompt-submit"
HOLDS_WHEN_BROKEN = True


def read(text: str, file: str, personal: bool) -> Loaded:
    rules: list[Rule] = []
    problems: list[Problem] = []
    for name, messages in _events(text).items():
        line = _line_of(name, text)
        if not isinstance(messages, list) or not all(isinstance(one, str) for one in messages):
            raise ConfigError(f'"{name}" has to be a list of messages, as in ["Run the tests."].', line)
        trigger = Trigger(name) if name in (*GIT, *ENDINGS) else Trigger("event", (patterns.name(name),))
        texts = tuple((message,) for message in messages)
        rule = Rule(name, (trigger,), "checklist", texts, file=file, line=line, version=fingerprint(text))
        if name == OPTIMISER:
            rule = rule._replace(triggers=(Trigger("prompt"),), action="optimize")
        if name == OPTIMISER and len(messages) > 1:
            problems.append(Problem(file, line, f'"{name}" takes one instruction. Join them into one.'))
            rule = rule._replace(action="block", texts=((str(problems[-1]),),))
        meant = difflib.get_close_matches(name.lower(), (*GIT, *ENDINGS, OPTIMISER), n=1, cutoff=0.9)
        if meant and meant != [name]:
            advice = f'"{name}" runs only on `nudges event {name}`. Did you mean "{meant[0]}"?'
            problems.append(Problem(file, line, advice))
        if messages:
            rules.append(rule._replace(personal=personal))
    return Loaded(tuple(rules), tuple(problems))


def _events(text: str) -> dict[str, object]:
    def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
        events: dict[str, object] = {}
        for name, value in pairs:
            if name in events:
                raise ConfigError(f'"{name}" is given twice. Join the two lists.', _line_of(name, text))
            events[name] = value
        return events

    try:
        events = json.loads(text, object_pairs_hook=unique) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise _syntax_error(text, error) from None
    except (RecursionError, ValueError):
        events = None
    if not isinstance(events, dict):
        raise ConfigError('the file has to be an object, as in {"pre-commit": ["Run the tests."]}.', 1)
    return {name: value for name, value in events.items() if name != "$schema"}


def _syntax_error(text: str, error: json.JSONDecodeError) -> ConfigError:
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if rest.startswith("```"):
        return ConfigError("this is a Markdown fence. Remove it.", error.lineno)
    if rest.startswith(("//", "/*", "#")):
        return ConfigError("JSON has no comments. Remove this one.", error.lineno)
    if (before.endswith(",") and rest[:1] in ("]", "}")) or re.match(r",\s*[\]}]", rest):
        line = error.lineno if rest.startswith(",") else before.count("\n") + 1
        return ConfigError("JSON allows no trailing comma. Remove it.", line)
    if rest[:1] and rest[0] in f"{CURLY}'":
        return ConfigError('JSON takes straight double quotes ("), not curly or single ones.', error.lineno)
    return ConfigError(
        f"not valid JSON at column {error.colno}: {error.msg}. Check quotes and commas.", error.lineno
    )


def _line_of(name: str, text: str) -> int:
    found = list(re.finditer(rf'"{re.escape(name)}"\s*:', text))
    return text.count("\n", 0, found[-1].start()) + 1 if found else 1
