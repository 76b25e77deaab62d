"""Telling the failures that an agent has caused from those that were there before, or that it has left.

Each run records what it has found. When a stop passes, that becomes known for the rest of the session. With
`per-file`, whatever the program also finds in the files' earlier content is old from the start.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from nudges.engine import changes, copies
from nudges.engine.context import Context
from nudges.engine.facts import KEPT_OF_START, Failure, Job, Ran
from nudges.engine.matching import findings, moves
from nudges.engine.matching.findings import Finding
from nudges.engine.memory import Session
from nudges.model.area import Place
from nudges.model.event import STOPS, Event
from nudges.model.fingerprint import fingerprint
from nudges.model.row import FOUND, KNOWN
from nudges.model.rule import Rule

HASH_SIZE = 12

# The hashes of findings, by the file that they are about. A run on other files says nothing of those.
Found = dict[str, Counter[str]]


class Sorted(NamedTuple):
    """What a run has found."""

    new: tuple[Failure, ...]  # With only their new findings in their output.
    # For the journal: by file, the hashes that differ from last time.
    found: tuple[tuple[str, str], ...] = ()
    known: int = 0  # Findings that were left at an earlier stop.
    old: int = 0  # Findings that the files had before.
    reason: str = ""  # A fingerprint of all of them.


class _Item(NamedTuple):
    finding: Finding
    file: str
    hash: str


def applies(rule: Rule, event: Event) -> bool:
    """Anywhere else, as at a commit, every failure counts."""
    return event.kind in STOPS or (event.after and bool(rule.on("edit")) and event.kind in ("edit", "shell"))


def sort(rule: Rule, job: Job, ran: Ran, context: Context) -> Sorted:
    by_failure = [(failure, _items(failure, job)) for failure in ran.failures]
    items = [item for _, some in by_failure for item in some]
    reason = fingerprint(*sorted(item.hash for item in items), *(str(one.status) for one in ran.failures))
    if rule.strict:
        return Sorted(ran.failures, reason=reason)
    latest, known = _history(rule, context.session)
    earlier = _in_earlier_content(job, rule, context) if rule.per_file and items else Counter[str]()
    fresh, counts = set(), Counter[str]()
    for item, times in _counted(items):
        if times > max(earlier[item.finding.identity], known.get(item.file, Counter())[item.hash]):
            fresh.add(item.hash)  # Which of several alike is the new one cannot be told, so all are shown.
        elif item.finding.is_fault:
            counts["old" if times <= earlier[item.finding.identity] else "known"] += times
    new = (_only(fresh, failure, some) for failure, some in by_failure)
    news = () if ran.fault else _differences(items, latest, job)
    return Sorted(tuple(filter(None, new)), news, counts["known"], counts["old"], reason)


def record(rule: Rule, found: Iterable[tuple[str, str]], session: Session) -> None:
    if session.remembers():
        for file, hashes in found:
            session.add(rule.name, FOUND, _checkout_key(rule), hashes, subject=file)


def _checkout_key(rule: Rule) -> str:
    return rule.area.root and fingerprint(rule.area.root)


def _history(rule: Rule, session: Session) -> tuple[Found, Found]:
    """What the latest runs have found, and how much of that is known to this agent."""
    latest, known = Found(), Found()
    key = _checkout_key(rule)
    for row in session.find(rule.name, FOUND, KNOWN) if session.remembers() else ():
        if row.what == FOUND and row.key == key:
            latest[row.subject] = Counter(row.value.split())
            known[row.subject] = known.get(row.subject, Counter()) & latest[row.subject]
        elif row.what == KNOWN and row.subagent_id in ("", session.subagent_id):
            known = dict(latest)  # What a subagent has left is still the main agent's to answer for.
    return latest, known


def _items(failure: Failure, job: Job) -> list[_Item]:
    # A new finding may be in the part of a long output that has been dropped.
    if failure.status < 0 or len(failure.output) >= KEPT_OF_START:
        return []
    given = {_file(name) for name in failure.names} if job.program.placeholder else set()
    items = []
    for finding in findings.of(failure.output):
        named = (word for word in re.findall(r"[^\s/\\:'\"`()]+", finding.identity) if word in given)
        file = next(iter(given)) if len(given) == 1 else next(named, "")
        # With other files, the same words may be about another fault.
        scope = failure.names if given and not (file and file in finding.identity) else ()
        items.append(_Item(finding, file, fingerprint(finding.identity, *scope)[:HASH_SIZE]))
    return items


def _counted(items: Sequence[_Item]) -> Iterable[tuple[_Item, int]]:
    times = Counter(item.hash for item in items)
    return ((item, times[item.hash]) for item in {item.hash: item for item in items}.values())


def _only(fresh: set[str], failure: Failure, items: Sequence[_Item]) -> Failure | None:
    """A failure with no findings is never known."""
    new = [item for item in items if item.hash in fresh]
    if len(new) == len(items):
        return failure
    return failure._replace(output="\n".join(item.finding.text for item in new)) if new else None


def _differences(items: Sequence[_Item], latest: Found, job: Job) -> tuple[tuple[str, str], ...]:
    looked_at = [_file(place.name) for place in job.files] if job.program.placeholder else []
    now: Found = {file: Counter() for file in ("", *looked_at)}
    for item in items:
        now[item.file][item.hash] += 1
    differing = (file for file, hashes in now.items() if hashes != latest.get(file, Counter()))
    return tuple((file, " ".join(now[file].elements())) for file in differing)


def _in_earlier_content(job: Job, rule: Rule, context: Context) -> Counter[str]:
    """By their identities, the findings that the job's files had before the agent changed them."""
    digests, facts = _earlier_digests(job.files, rule, context), context.facts
    contents = {place: facts.earlier_content(place.path, digests.get(place.path, "")) for place in job.files}
    contents |= _before_their_moves(
        [place for place in job.files if not digests.get(place.path)], digests, context
    )
    ran = copies.run(job, {place: data for place, data in contents.items() if data is not None}, facts)
    failures = ran.failures if ran else ()
    return Counter(finding.identity for failure in failures for finding in findings.of(failure.output))


def _earlier_digests(files: Sequence[Place], rule: Rule, context: Context) -> Mapping[str, str]:
    event, facts = context.event, context.facts
    if event.kind == "shell":
        return {file.path: file.digest for file in facts.written()}
    if event.kind == "edit":
        moved = (facts.places(edit.moved_from)[-1] for edit in event.edits if edit.moved_from)
        return {place.path: facts.digest_before(place.path, event) for place in (*files, *moved)}
    return changes.first_digests(changes.record(rule, context.session))


def _before_their_moves(
    new: Sequence[Place], digests: Mapping[str, str], context: Context
) -> dict[Place, bytes]:
    facts = context.facts
    gone = (path for path, digest in digests.items() if new and digest and not facts.is_file(path))
    contents = {path: facts.earlier_content(path, digests[path]) or b"" for path in gone}
    if not contents:
        return {}
    origins = moves.origins(
        {path: moves.sketch(data.decode(errors="replace")) for path, data in contents.items()},
        {place.path: moves.sketch(facts.read(place.path) or "") for place in new},
    )
    return {place: contents[origins[place.path]] for place in new if place.path in origins}


def _file(name: str) -> str:
    """Programs spell a file's path in many ways, and its last part in one."""
    return name.rpartition("/")[2]
