"""At a commit or a push, a program sees what is committed or pushed, whatever the work tree has."""

import stat
from collections.abc import Sequence

from nudges.engine import changes, copies
from nudges.engine.context import Context
from nudges.engine.facts import Facts, Job, Ran, Shown, Version
from nudges.engine.matching.excerpts import printable
from nudges.model.area import Place
from nudges.model.rule import Rule

NOT_CHECKED_OUT = (
    "Its program can judge only what is checked out, and {0} is not. Check it out, and push again."
)


def run(job: Job, rule: Rule, versions: Sequence[Version], context: Context) -> Ran | None:
    """Once for each version that has changes for the rule, up to the first that does not pass."""
    ran, seconds = Ran(), 0.0
    for version in versions:
        files = _files(version, rule, context.facts)
        if not (files if rule.changed else version.changed or version.is_checked_out):
            continue
        usable = tuple(place for place in files if _is_plain_file(place, version, context.facts))
        if usable or not job.program.placeholder:
            if (latest := _run_on(version, job._replace(files=usable), rule, context.facts)) is None:
                return None
            ran, seconds = latest, seconds + latest.seconds
            if ran.failures or ran.refusal or ran.fault:
                break
    return ran._replace(seconds=seconds)


def differing(rule: Rule, facts: Facts) -> bool:
    """Whether a run on the work tree would see other content for this rule than Git is about to take."""
    return any(_unlike(version, rule, facts) for version in facts.versions())


def _files(version: Version, rule: Rule, facts: Facts) -> list[Place]:
    if rule.changed is None:
        return []
    paths = (path for path in facts.changes_for(rule.changed) if path in version.changed)
    return changes.matching(rule.changed, paths, facts)


def _run_on(version: Version, job: Job, rule: Rule, facts: Facts) -> Ran | None:
    if version.is_checked_out:
        paths = _unlike(version, rule, facts)
        if job.program.placeholder:
            paths = [place.path for place in job.files if place.path in version.unlike]
        return facts.run(job._replace(shown=tuple(_as_git_has(path, version, facts) for path in paths)))
    if not job.program.placeholder:
        return Ran(refusal=NOT_CHECKED_OUT.format(printable(version.name)))
    others = [place for place in job.files if place.path in version.unlike]
    contents = {place: _as_git_has(place.path, version, facts).data or b"" for place in others}
    return copies.run(job, contents, facts, besides=tuple(one for one in job.files if one not in contents))


def _unlike(version: Version, rule: Rule, facts: Facts) -> list[str]:
    """Only the rule's own files are set aside."""
    if rule.changed is None:
        return [path for path in version.unlike if facts.area.has(path)]
    return [path for path in version.unlike if changes.matching(rule.changed, [path], facts)]


def _is_plain_file(place: Place, version: Version, facts: Facts) -> bool:
    if place.path in version.unlike:
        mode, _ = version.unlike[place.path]
        return stat.S_ISREG(mode)
    return facts.is_file(place.path) and not facts.is_link(place.path)


def _as_git_has(path: str, version: Version, facts: Facts) -> Shown:
    mode, blob = version.unlike[path]
    return Shown(path, facts.blob(path, blob) if mode else None, mode)
