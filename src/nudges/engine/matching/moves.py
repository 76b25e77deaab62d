"""Recognising a file that was moved, and perhaps edited, so that its old matches stay old.

As for Git, it is the same file if half of the lines are the same. A sketch of the lines is enough to tell.
"""

from collections.abc import Mapping
from zlib import crc32

# The smallest checksums of a text's lines, in order. They are a fair sample, and the same one in any text.
Sketch = tuple[int, ...]

SKETCH_SIZE = 64
SKETCHED = 1 << 18  # Characters, from the start of a text.
MOST_SHARING = 50  # A line that so many of the files have says little, unless they also share a name.
LEAST_LIKENESS = 0.5


def sketch(text: str) -> Sketch:
    lines = set(map(bytes.strip, text[:SKETCHED].encode("utf-8", "surrogatepass").split(b"\n"))) - {b""}
    return tuple(sorted(map(crc32, lines))[:SKETCH_SIZE])


def origins(gone: Mapping[str, Sketch], new: Mapping[str, Sketch]) -> dict[str, str]:
    """By a new file's path, that of the file which it was. Each that has gone serves once."""
    having: dict[object, list[str]] = {}
    for path, checksums in gone.items():
        for sign in (_name(path), checksums, *checksums):
            having.setdefault(sign, []).append(path)
    pairs = []
    for path, checksums in new.items():
        signs = (_name(path), checksums, *checksums)
        for old in {old for sign in signs for old in having.get(sign, [])[:MOST_SHARING]}:
            if (likeness := _likeness(gone[old], checksums)) >= LEAST_LIKENESS:
                pairs.append((-likeness, _name(old) != _name(path), path, old))
    found: dict[str, str] = {}
    taken = set()
    for _, _, path, old in sorted(pairs):
        if path not in found and old not in taken:
            found[path] = old
            taken.add(old)
    # Of very many files that are all alike, the rest are paired in order.
    for path, checksums in new.items():
        while path not in found and having.get(checksums):
            if (old := having[checksums].pop()) not in taken:
                found[path] = old
    return found


def _likeness(one: Sketch, other: Sketch) -> float:
    # Beyond the end of a full sketch, nothing is known of its text.
    end = min((each[-1] for each in (one, other) if len(each) == SKETCH_SIZE), default=1 << 32)
    ours, theirs = ({checksum for checksum in each if checksum <= end} for each in (one, other))
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _name(path: str) -> str:
    return path.rpartition("/")[2]
