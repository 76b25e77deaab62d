"""Our jobs in lefthook, which writes Git's hooks anew whenever its settings change and keeps no block.

The jobs are in a file of ours, and lefthook's own settings only name that file under `extends`.
"""

import json
import re
import textwrap
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import yaml

from nudges.agents.git.settings import lefthook_settings
from nudges.install import blocks, changes, exclude, git_script, missing
from nudges.install.changes import Change, Plan, Refused
from nudges.install.jsonedit import Settings, branch, edited, prune
from nudges.model.event import GIT
from nudges.projects.project import Project
from nudges.system import fs

# Our file, by whether the team shares it.
JOBS = {True: ".nudges/lefthook.yml", False: ".nudges/lefthook-local.yml"}
HEADING = "# Written by `nudges install git`, for lefthook.\n"
RUNS_LEFTHOOK = re.compile(r"^[^#\n]*lefthook\S* run\b", re.M)


class _OddLayout(Refused):
    pass


def is_used(project: Project) -> bool:
    return bool(lefthook_settings(project, shared=True) or lefthook_settings(project, shared=False))


def calls(project: Project, hook: str) -> int:
    """How often lefthook calls us for that hook: by our jobs, and by the team's own."""
    texts = {shared: changes.text(lefthook_settings(project, shared=shared)) for shared in JOBS}
    own = re.findall(rf"^[^#\n]*nudges\W+event\W+{hook}\b", "\n".join(texts.values()), re.M)
    # Where both of our files have the job, the local one replaces the other.
    return len(own) + any(
        JOBS[shared] in text and hook in _hooks(changes.text(_jobs(project, shared)))
        for shared, text in texts.items()
    )


def skipping(project: Project, hook: str) -> str:
    """The settings, if any, that have lefthook leave out the whole hook at times, and our job with it."""
    for path in filter(None, (lefthook_settings(project, shared=shared) for shared in JOBS)):
        with suppress(Refused):
            section = _parsed(changes.text(path), path.endswith(".toml")).get(hook)
            if isinstance(section, dict) and (section.get("skip") or section.get("only")):
                return path
    return ""


def install(project: Project, hooks: Sequence[str], *, shared: bool) -> Plan:
    shared = shared and bool(lefthook_settings(project, shared=True))
    jobs, settings = _jobs(project, shared), lefthook_settings(project, shared=shared) or _new_local(project)
    wanted = [hook for hook in hooks if hook in _hooks(changes.text(jobs)) or not calls(project, hook)]
    if not wanted:
        return Plan()
    plan = Plan()
    if not shared:
        for path in (jobs, settings):
            exclude.require_untracked(project, path, "Leave out --local.")
            plan += exclude.plan(project, path, hide=True)
    with changes.blamed(settings):
        try:
            _extending(settings, JOBS[shared], changes.read(settings))
        except _OddLayout as refusal:
            if not shared:
                raise
            note = f"{project.label(settings)}: {refusal} Until then only this checkout is wired."
            return install(project, hooks, shared=False) + Plan(notes=(note,))
    written = Change(jobs, lambda old: _with_only({*_hooks(old or ""), *wanted}, shared, old))
    return plan + Plan((written, Change(settings, partial(_extending, settings, JOBS[shared]))))


def uninstall(project: Project, hooks: Sequence[str]) -> Plan:
    plan = Plan()
    for shared in JOBS:
        jobs, settings = _jobs(project, shared), lefthook_settings(project, shared=shared)
        left = _hooks(changes.text(jobs)).difference(hooks)
        if changes.text(jobs).startswith(HEADING):
            plan += Plan((Change(jobs, partial(_with_only, left, shared), tidy_to=project.git_root),))
        if not left and JOBS[shared] in changes.text(settings):
            plan += Plan((Change(settings, partial(_not_extending, settings, JOBS[shared])),))
            if not shared:
                plan += exclude.plan(project, jobs, hide=False) + exclude.plan(project, settings, hide=False)
    return plan


def _new_local(project: Project) -> str:
    """lefthook wants it to be named like the team's."""
    return fs.splitext(lefthook_settings(project, shared=True))[0] + "-local.yml"


def _jobs(project: Project, shared: bool) -> str:
    return fs.join(project.git_root, JOBS[shared])


def _hooks(jobs: str) -> set[str]:
    return {hook for hook in GIT if f"{hook}:" in jobs.splitlines()}


def _with_only(hooks: set[str], shared: bool, old: str | None) -> str | None:
    jobs = "".join(_job(hook, shared, missing.advice(old or "")) for hook in GIT if hook in hooks)
    return HEADING + jobs if jobs else None


def _job(hook: str, shared: bool, advice: str) -> str:
    script = ": {files}\n" + git_script.lines(hook, advice, committed=shared)
    if hook == "pre-push":
        script = f"set -- '{{1}}'\n{script}"  # The remote's name.
    return (
        f"{hook}:\n  commands:\n    nudges:\n"
        "      files: git rev-parse --git-path HEAD  # lefthook skips a job that names no file.\n"
        f"      use_stdin: {json.dumps(hook == 'pre-push')}\n"
        f"      run: |\n{textwrap.indent(script, ' ' * 8)}"
    )


def _extending(path: str, jobs: str, old: str | None) -> str | None:
    if path.endswith((".json", ".jsonc")):
        return edited(old, partial(_list_in_json, jobs), comments=path.endswith(".jsonc"))
    is_toml, text = path.endswith(".toml"), old or ""
    before = _parsed(text, is_toml)
    listed = before.get("extends") or []
    if jobs in listed:
        return old
    # Each way to add it is tried, and stands only if the file then says just what it is meant to.
    for new in _in_toml(text, jobs) if is_toml else _in_yaml(text, jobs):
        try:
            if _parsed(new, is_toml) == {**before, "extends": [jobs, *listed]}:
                return new
        except Refused:
            continue
    raise _OddLayout(f'nudges cannot add to its layout. Put "{jobs}" under `extends`, then try again.')


def _not_extending(path: str, jobs: str, old: str | None) -> str | None:
    if path.endswith((".json", ".jsonc")):
        return edited(old, partial(_unlist_in_json, jobs), comments=path.endswith(".jsonc"))
    rest = blocks.take(old or "").replace(_first_item(jobs), "", 1)
    return rest if rest or jobs == JOBS[True] else None


def _in_yaml(text: str, jobs: str) -> list[str]:
    found = re.search(r"^extends:.*\n(?:\s*(?:#.*)?\n)*( *)", text, re.M)
    if found is None:
        return [blocks.put(text, f"extends:\n  - {jobs}\n")]
    after = text.count("\n", 0, found.start()) + 1
    return [blocks.put(text, f"{found[1]}- {jobs}\n", lambda _: after), _in_brackets(text, jobs)]


def _in_toml(text: str, jobs: str) -> list[str]:
    return [blocks.put(text, f'extends = ["{jobs}"]\n', lambda _: 0), _in_brackets(text, jobs)]


def _in_brackets(text: str, jobs: str) -> str:
    return re.sub(r"(?m)^extends\s*[:=]\s*\[", lambda found: found[0] + _first_item(jobs), text, count=1)


def _first_item(jobs: str) -> str:
    return f'"{jobs}", '


def _list_in_json(jobs: str, settings: Settings) -> None:
    if jobs not in (listed := branch(settings, "extends", list)):
        listed.append(jobs)


def _unlist_in_json(jobs: str, settings: Settings) -> None:
    if jobs in (listed := branch(settings, "extends", list)):
        listed.remove(jobs)
    prune(settings, "extends")


def _parsed(text: str, is_toml: bool) -> Settings:
    try:
        value = tomllib.loads(text) if is_toml else yaml.safe_load(text)
    except (tomllib.TOMLDecodeError, yaml.YAMLError):
        raise Refused("this file does not parse. Mend it, then try again.") from None
    if not isinstance(value or {}, dict):
        raise Refused("these settings have to be a mapping. Mend the file, then try again.")
    return value or {}
