"""Reading the configuration of Headcrab, an OpenClaw plugin. It stands for the `delegate` preset."""

import json

from nudges.rules.formats import native
from nudges.rules.problems import Loaded, Problem
from nudges.rules.readers import is_selector

PRESET = "delegate"
FEATURES = {
    "promptReminder": ("delegate-reminder",),
    "taskWrapping": ("delegate-brief", "delegate-report"),
    "forthrightCommunication": ("delegate-report",),
}


def read(text: str, file: str, personal: bool) -> Loaded:
    """Left empty, it gives way to a rule file that uses the preset. Otherwise it alone decides."""
    config = json.loads(text)
    if complaint := _complaint(config):
        problem = Problem(file, 0, f"{complaint} Delegation is off until that is put right.")
        return Loaded((), (problem,), (PRESET,), rank="sole")
    features = config.get("features", {})
    off = {name for feature, names in FEATURES.items() if features.get(feature) is False for name in names}
    rules = native.read(f"use: [{PRESET}]", file, personal=False).rules
    scope = tuple(config.get("scope", ["dm:*"]))
    kept = tuple(rule._replace(scope=scope, personal=personal) for rule in rules if rule.name not in off)
    return Loaded(kept, (), (PRESET,), rank="sole" if config else "fallback")


def _complaint(config: object) -> str:
    # No value is quoted: a selector contains a chat's id, and this may be logged.
    if not isinstance(config, dict) or config.keys() - {"scope", "features"}:
        return 'it has an unknown key; it takes "scope" and "features".'
    scope, features = config.get("scope", ["dm:*"]), config.get("features", {})
    if not (isinstance(scope, list) and scope and all(map(is_selector, scope))):
        return '"scope" has to be a list of "dm:*" or "dm:<id>".'
    if not isinstance(features, dict) or features.keys() - FEATURES.keys():
        return f'"features" has an unknown key; it takes {", ".join(FEATURES)}.'
    return (
        "" if all(isinstance(on, bool) for on in features.values()) else "a feature has to be true or false."
    )
