"""The facts of a real project. Each is fetched when a rule first asks for it."""

from __future__ import annotations

import os

from nudges.core.facts import Facts, Match, Place, Unavailable
from nudges.project import NESTED_GUARD, git_root, spellings, within
from nudges.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Container, Mapping, Sequence

    from nudges.core.facts import Fence, Job, Ran, Written
    from nudges.core.rule import Argv, Checker, Invocation, Query, Trigger
    from nudges.project import Project
    from nudges.workspace.git_action import GitAction
    from nudges.workspace.programs import Finished

OPTIMISER_SECONDS = 100.0  # The prompt hook's own timeout is 120 s.


class NotApproved(Unavailable):
    """Unlike a program that fails, this can never be taken for a verdict."""


class ShellChanges(Record):
    """What a shell command changed, and where it started: its folder, branch and HEAD may have changed."""

    cwd: str
    branch: str | None
    head: str
    files: tuple[Written, ...]


class Workspace(Facts):
    def __init__(
        self,
        project: Project,
        cwd: str = "",
        *,
        approved: Container[Invocation] = (),
        nested: Argv = (),
        deadline: Callable[[], float] | None = None,
        by_shell: ShellChanges | None = None,
        by_git: GitAction | None = None,
    ) -> None:
        """`approved` are the only programs that it starts, besides `nested`, which runs the agent itself.

        It carries out `run` actions only with a `deadline`, which gives a time on the monotonic clock.
        """
        self.project = project
        self.cwd = (by_shell.cwd if by_shell else cwd) or project.root
        self.rewritten: list[str] = []  # The paths of the files that `run` actions have changed.
        self._approved = approved
        self._nested = nested
        self._deadline = deadline
        self._by_shell = by_shell
        self._by_git = by_git
        self._git_paths: Sequence[str] | None = None
        self._committed: dict[str, set[str]] = {}
        self._roots = spellings(project.root, "/")
        self._places: dict[str, tuple[Place, ...]] = {}
        self._branches: dict[str, str | None] = {"": by_shell.branch} if by_shell else {}
        self._texts: dict[str, str | None] = {}
        self._given_up: dict[Checker, Unavailable] = {}

    def place(self, whole: str) -> Place:
        """A whole path, taken as it is."""
        root = next((root for root in self._roots if within(whole, root)), None)
        return Place(whole if root is None else whole[len(root) :].lstrip("/") or ".", whole)

    def places(self, path: str) -> tuple[Place, ...]:
        if path not in self._places:
            places = [self.place(whole) for whole in spellings(path, self.cwd)]
            if os.path.isdir(places[0].path):  # Removing a folder removes what is in it.
                places += [Place(f"{place.name}/", f"{place.path}/") for place in places]
            self._places[path] = tuple(places)
        return self._places[path]

    def read(self, path: str) -> str | None:
        from nudges.workspace import files

        whole = self.places(path)[0].path
        if whole not in self._texts:
            self._texts[whole] = files.read(whole)
        return self._texts[whole]

    def exists(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.project.root, name))

    def branch(self, folder: str = "") -> str | None:
        from nudges.workspace import git

        if folder not in self._branches:
            checkout = git_root(self.places(folder)[0].path) if folder else self.project.git_root
            git_dir = self.project.replace(git_root=checkout).git_dir
            self._branches[folder] = git.branch(git_dir) if git_dir else None
        return self._branches[folder]

    def written(self) -> Sequence[Written]:
        return self._by_shell.files if self._by_shell else ()

    def sees_writes(self) -> bool:
        return self._by_shell is not None

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self.places(path)[0].path)

    def names_in(self, folder: str) -> Sequence[str]:
        try:
            return sorted(os.listdir(self.places(folder)[0].path))
        except (OSError, ValueError):
            return ()

    def is_new(self, path: str) -> bool | None:
        from nudges.workspace import git

        folder, name = os.path.split(self.places(path)[0].path)
        if not (checkout := git_root(folder)):
            return None
        if folder not in self._committed:
            head = self._by_shell.head if self._by_shell and checkout == self.project.git_root else "HEAD"
            self._committed[folder] = git.names_in(checkout, head, os.path.relpath(folder, checkout))
        return name not in self._committed[folder]

    def changes(self) -> Sequence[str] | None:
        if self._by_git and self._git_paths is None:
            self._git_paths = self._by_git.changed_paths()
        return self._git_paths

    def unlike_work_tree(self) -> Sequence[str]:
        return self._by_git.unlike_work_tree() if self._by_git else ()

    def content_id(self, files: Trigger) -> str:
        from nudges.core.fingerprint import digest, fingerprint
        from nudges.core.matching.patterns import match_places
        from nudges.workspace import files as reading
        from nudges.workspace import git

        if not self.project.git_root:
            return ""
        head, entries = git.status(self.project.git_root)
        places = (self.place(os.path.join(self.project.git_root, name)) for name in sorted(entries))
        dirty = (place for place in places if match_places(files, [place]))
        return fingerprint(
            head, *(fingerprint(place.name, digest(reading.read(place.path))) for place in dirty)
        )

    def own_text(self, name: str) -> str:
        from nudges.workspace import files

        return files.read_inside(self.project.root, name)

    def run(self, job: Job) -> Ran | None:
        if self._deadline is None:
            return None
        from nudges.workspace import jobs

        ran = jobs.carry_out(job, self, self._deadline())
        self._texts.clear()
        self.rewritten += (os.path.join(self.project.root, name) for name in ran.changed)
        return ran

    def fences(self, text: str) -> Sequence[Fence]:
        from nudges.workspace import markdown

        return markdown.fences(text)

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        from nudges.workspace import syntax

        return syntax.find(query, name, text)

    def check(self, checker: Checker, name: str, text: str) -> Sequence[Match]:
        import shlex

        about = {"checker": shlex.join(checker.argv)}
        try:
            if checker in self._given_up:
                raise self._given_up[checker]
            done = self.start(checker.argv, text, checker.timeout, files=(name,))
        except NotApproved:
            raise
        except Unavailable as error:
            if checker.strict:
                return [Match(0, 0, about | {"status": str(error)}, str(error))]
            self._given_up[checker] = error
            raise
        if done.status == 0:
            return []
        about["status"] = f"exit status {done.status}"
        remarks = [line for line in f"{done.output}\n{done.errors}".splitlines() if line.strip()]
        return [Match(0, 0, about, remark) for remark in remarks or [""]]

    def optimize(self, request: str) -> str:
        if not self._nested:
            return super().optimize(request)
        done = self.start(self._nested, request, OPTIMISER_SECONDS, env={NESTED_GUARD: "1"})
        if done.status:
            raise Unavailable(
                f"{self._nested[0]} ended with status {done.status}; check that it is logged in"
            )
        if not done.output.strip():
            raise Unavailable(f"{self._nested[0]} gave no answer")
        return done.output.strip()

    def start(
        self,
        invocation: Invocation,
        given: str,
        timeout: float,
        *,
        files: Sequence[str] = (),
        env: Mapping[str, str | None] = {},
    ) -> Finished:
        """The one door through which a rule's program is started, so that no feature can forget to ask."""
        if invocation not in self._approved and invocation != self._nested:
            raise NotApproved("its program is not approved")
        from nudges.workspace import programs

        return programs.run(programs.argv_of(invocation, files), given, self.project.root, timeout, env)
