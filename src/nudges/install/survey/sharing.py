"""Which folder's rule is for which files, so that a package keeps its own tools and repeats no rule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from nudges.install.survey.suggestion import Suggestion


def divided(by_folder: Mapping[str, Sequence[Suggestion]]) -> list[Suggestion]:
    """The root is the folder "". A rule leaves out the folders inside its own that have one for that job."""
    kept: dict[tuple[str, str], Suggestion] = {}
    for folder in sorted(by_folder):
        for one in by_folder[folder]:
            outer = next((kept[name, one.name] for name in _around(folder) if (name, one.name) in kept), None)
            if one.job == "test" or one.is_local or outer is None or outer.run != one.run:
                kept[folder, one.name] = one._replace(packages=(folder,) if folder else ())
    left_out: dict[tuple[str, str], list[str]] = {key: [] for key in kept}
    for (folder, _), one in kept.items():
        rivals = (
            (outer, rival) for outer in _around(folder) for rival in _rivals(one, by_folder.get(outer, ()))
        )
        if nearest := next((key for key in rivals if key in kept), None):
            left_out[nearest].append(folder.removeprefix(nearest[0]).lstrip("/"))
    return [
        one._replace(files=(*one.files, *(f"!/{name}/" for name in left_out[key])))
        for key, one in kept.items()
    ]


def merged(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Those of packages that differ only in their folders become one."""
    found: dict[object, Suggestion] = {}
    for one in suggestions:
        key = one.name, one.run, one.files, one.script, bool(one.packages)
        first = found.get(key, one._replace(packages=()))
        found[key] = first._replace(packages=first.packages + one.packages)
    return list(found.values())


def _around(folder: str) -> Iterator[str]:
    """The nearest first."""
    while folder:
        folder = folder.rpartition("/")[0]
        yield folder


def _rivals(one: Suggestion, outer: Sequence[Suggestion]) -> list[str]:
    """The names of those that do its job on the same kind of file."""
    alike = (other for other in outer if other.job == one.job and set(other.files) & set(one.files))
    return [one.name, *(other.name for other in alike)]
