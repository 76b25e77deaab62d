"""What a file had before the agent changed it, for rules with `per-file`.

The journal knows earlier content only by its digest. A small file here, named by that digest, says where the
content is: it has the key of a snapshot's object, or the id of one of Git's blobs.
"""

from contextlib import suppress

from nudges.engine.facts import UNKNOWN, Unavailable, Written
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.projects.project import Project, git_root, small_text
from nudges.system import folders, fs
from nudges.workspace import git, snapshot
from nudges.workspace.objects import Objects, content_at

OBJECT, BLOB = "object ", "blob "


class Earlier:
    def __init__(self, path: str, project: Project) -> None:
        self._path, self._checkout = path, git_root(fs.dirname(path))
        owner = project.snapshot_owner(path)
        self._folder, self._objects = folder_of(owner), Objects(owner)

    def remember(self, file: Written) -> None:
        """For a change that a snapshot has shown."""
        if file.digest not in ("", UNKNOWN) and (file.key or file.blob):
            self._write(file.digest, OBJECT + file.key if file.key else BLOB + file.blob)

    def remember_before(self, edit: Event, digest: str, *, keeps_content: bool) -> None:
        self._write(self._name_for(edit), digest)
        is_small = fs.isfile(self._path) and fs.getsize(self._path) <= snapshot.LARGEST_FILE
        if keeps_content and is_small and (content := content_at(self._path)):
            with suppress(OSError):
                self._write(digest, OBJECT + self._objects.keep(content.data))

    def digest_before(self, edit: Event) -> str:
        return small_text(fs.join(self._folder, self._name_for(edit)))

    def content(self, digest: str) -> bytes | None:
        source = small_text(fs.join(self._folder, digest))
        data = self._objects.get(source.removeprefix(OBJECT)) if source.startswith(OBJECT) else None
        if data is None and self._checkout:
            name = fs.relpath(self._path, self._checkout)
            blob = source.removeprefix(BLOB) if source.startswith(BLOB) else f"HEAD:{name}"
            with suppress(Unavailable):
                data = git.checked_out(self._checkout, name, blob)
        return data if data is not None and snapshot.digest_of(data) == digest else None

    def _name_for(self, edit: Event) -> str:
        return fingerprint(edit.session, edit.subagent_id, self._path)

    def _write(self, name: str, text: str) -> None:
        with suppress(OSError):  # All that the program finds is then taken for new.
            folders.write_whole(fs.join(self._folder, name), text.encode())


def folder_of(project: Project) -> str:
    return fs.join(project.snapshots_dir, "earlier")
