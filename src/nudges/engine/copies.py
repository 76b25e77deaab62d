"""Running a program on other content than its files have now, in copies beside them.

There, and with the same ending, a copy finds the same settings and tools as its file.
"""

from collections.abc import Mapping

from nudges.engine.facts import COPY_MARK, Facts, Job, Ran, Shown
from nudges.model.area import Place

PLAIN_FILE = 0o100644


def run(
    job: Job, contents: Mapping[Place, bytes], facts: Facts, *, besides: tuple[Place, ...] = ()
) -> Ran | None:
    """`besides` are files that it gets as they are. Its output names the files, and not their copies."""
    copies = {
        place._replace(name=_copy(place.name), path=_copy(place.path)): data
        for place, data in contents.items()
    }
    if not (copies or besides):
        return None
    shown = tuple(Shown(place.path, data, PLAIN_FILE) for place, data in copies.items())
    ran = facts.run(job._replace(files=(*besides, *copies), shown=shown, may_edit=False))
    if ran is None:
        return None
    failures = (
        one._replace(names=tuple(map(_original, one.names)), output=_original(one.output))
        for one in ran.failures
    )
    return ran._replace(failures=tuple(failures), said=_original(ran.said), displaced=())


def _copy(path: str) -> str:
    folder, slash, name = path.rpartition("/")
    stem, dot, ending = name[1:].partition(".")
    return f"{folder}{slash}{name[0]}{stem}{COPY_MARK}{dot}{ending}"


def _original(text: str) -> str:
    return text.replace(COPY_MARK, "")
