"""Judging the paths that a command names: by globs, as any other path, and by what they are."""

from collections.abc import Iterator

from nudges.engine.facts import Facts
from nudges.engine.matching.globs import matched_by
from nudges.engine.matching.patterns import Groups, choose, match_places
from nudges.model.area import Place, below
from nudges.model.rule import Pattern, Trigger
from nudges.shell.commands import Command
from nudges.shell.operands import Named, of_layer
from nudges.shell.paths import UNSEEN
from nudges.shell.words import Match

# What `{is: ...}` can ask of a path.
KINDS = ("file", "folder", "glob", "project", "home", "outside", "temporary", "unknown")
_TEMPORARY = ("/tmp/", "/var/tmp/", "/var/folders/", "/dev/shm/")
_TEMPORARY_ON_WINDOWS = ("/appdata/local/temp/", ":/windows/temp/")


def matching(paths: Trigger, command: Command, match: Match, facts: Facts) -> Iterator[str | None]:
    """The operands of the matched command, other than the pattern's own words, that are among the paths."""
    layer = command.layers[match.layers[-1]]
    for named in of_layer(layer, [word for word in layer.operand_words if word not in match.words]):
        yield from (one.path for one in meanings(named, facts) if _is_among(paths, one, facts))


def meanings(named: Named, facts: Facts) -> Iterator[Named]:
    """The path itself, as facts take one, and for a glob also those that it matches."""
    path = named.path
    if path is None:
        yield named
        return
    path = "~/" if path == "~" else facts.from_top(path)
    yield named._replace(path=path)
    if named.is_glob or "[" in path:
        yield from (Named(one, one.endswith("/")) for one in matched_by(path, facts))


def _is_among(paths: Trigger, named: Named, facts: Facts) -> bool:
    places = list(facts.places(named.path)) if named.path else []
    if named.is_folder:
        places += [place.as_folder() for place in places[:1]]

    def attempt(pattern: Pattern) -> Groups | None:
        if pattern.kind == "is":
            return {} if is_a(pattern.source, named, places, facts) else None
        return {} if match_places(Trigger("edit", (pattern._replace(excludes=False),)), places) else None

    return choose(paths, attempt) is not None


def is_a(kind: str, named: Named, places: list[Place], facts: Facts) -> bool:
    is_folder = named.is_folder or any(place.path.endswith("/") for place in places)
    if kind == "folder":
        return is_folder
    if kind == "glob":
        return named.is_glob
    if kind == "unknown" or not places:
        return kind == "unknown" and not places
    if kind == "file":
        return not (is_folder or named.is_glob or UNSEEN in places[0].path)
    if kind == "temporary":
        return any(_is_temporary(place.path, facts) for place in places)
    if kind == "outside":
        return all(facts.area.is_outside(place.path) for place in places)
    # The project and the home folder are each meant by any folder that contains them, too.
    whole = facts.places("~/" if kind == "home" else _project(facts))[0].path
    return any(f"{whole}/".startswith(place.path.rstrip("/") + "/") for place in places)


def _is_temporary(path: str, facts: Facts) -> bool:
    """A project or a home folder is not, even if it lies in a temporary folder."""
    path = path.rstrip("/")
    if not facts.area.is_outside(path):
        return False
    if any(folder in path.lower() for folder in _TEMPORARY_ON_WINDOWS):
        return True
    is_at_home = below(path, facts.places("~/")[0].path) is not None
    return path.removeprefix("/private").startswith(_TEMPORARY) and not is_at_home


def _project(facts: Facts) -> str:
    """The way to the project's root from where the line starts."""
    area = facts.area
    return area.root if area.root and area.contains(facts.here()) else "."
