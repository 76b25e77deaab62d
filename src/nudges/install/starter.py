"""The first rule file, and the schema that editors check it against."""

from __future__ import annotations

import itertools
import json
import os

from nudges import folders
from nudges.config.schema import schema
from nudges.install import changes
from nudges.install.changes import Change, Plan
from nudges.project import Project

SCHEMA_FILE = ".nudges.schema.json"
STARTER = f"""\
# yaml-language-server: $schema={SCHEMA_FILE}
# `nudges docs` explains rules, `nudges presets` lists presets, `nudges test` runs the examples.
use: [safe-git]

rules:
  # use-pnpm:
  #   shell: npm install
  #   rewrite: pnpm install
  #   examples: {{fires: [npm i zod], quiet: [pnpm install]}}
"""


def plan(project: Project, *, personal: bool, force: bool) -> Plan:
    folder = folders.xdg("CONFIG") if personal else project.root
    path = os.path.join(folder, "nudges.yaml")
    old = changes.read(path) if os.path.isfile(path) else None
    described = Change(os.path.join(folder, SCHEMA_FILE), lambda _: json.dumps(schema()) + "\n")
    if not force and any(source.personal == personal for source in project.sources):
        return Plan((described,) if SCHEMA_FILE in (old or "") else ())
    written = Plan((described, Change(path, lambda now: STARTER if force or now is None else now)))
    if old in (None, STARTER):
        return written
    names = (f"{path}.bak{number or ''}" for number in itertools.count())
    backup = next(name for name in names if not os.path.lexists(name))
    note = f"Your earlier rules are in {project.label(backup)}."
    return Plan((Change(backup, lambda _: old, mode=os.stat(path).st_mode & 0o777),), (note,)) + written
