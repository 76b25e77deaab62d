"""The facts of a real project. Each is fetched when a rule first asks for it."""

import os
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Self

from nudges import system
from nudges.engine.facts import (
    PROJECT_VARIABLE,
    UNKNOWN,
    Checkout,
    Facts,
    Fence,
    Finished,
    Job,
    Match,
    Permission,
    Ran,
    Repository,
    Unavailable,
    Version,
    Written,
)
from nudges.engine.matching.patterns import match_places
from nudges.engine.matching.secrets import masked
from nudges.front import paths
from nudges.front.paths import real, spellings, within
from nudges.model.area import Area, Place
from nudges.model.event import Event
from nudges.model.fingerprint import fingerprint
from nudges.model.rule import Argv, CodePattern, Invocation, Program, Query, Trigger
from nudges.projects.project import NESTED_GUARD, Project, git_root, ignores_case
from nudges.system import fs
from nudges.workspace import branches, conflicts, files, git, tree
from nudges.workspace.by_folder import FilesByFolder
from nudges.workspace.contents import Contents
from nudges.workspace.dirty import DirtyFiles
from nudges.workspace.git_action import GitAction
from nudges.workspace.objects import Objects

if TYPE_CHECKING:
    from nudges.workspace.earlier import Earlier

STARTED_BY_GIT = ("GIT_PREFIX", "GIT_DIR", "GIT_INDEX_FILE")  # Any of these variables shows it.
OPTIMISER_SECONDS = 100.0  # The prompt hook's own timeout is 120 s.


class NotApproved(Unavailable):
    """Unlike a program that fails, this can never be taken for a verdict."""


class ShellChanges(NamedTuple):
    """What changed during a shell command, and its folder, branch and HEAD from when it started."""

    cwd: str
    starts: Mapping[str, tuple[str | None, str]]  # By checkout, its branch and its HEAD.
    own: tuple[Written, ...] = ()  # Written by the command itself.
    others: tuple[Written, ...] = ()  # By another call, an edit tool or a formatter.
    written_by_git: tuple[Written, ...] = ()  # By Git, as in a merge.

    @property
    def meanwhile(self) -> tuple[Written, ...]:
        """What other calls have changed, or may have."""
        return (*self.others, *(file for file in self.own if not file.is_certain))

    def joined(self, more: "ShellChanges") -> "ShellChanges":
        starts = {**self.starts, **more.starts}
        return ShellChanges(
            self.cwd,
            starts,
            self.own + more.own,
            self.others + more.others,
            self.written_by_git + more.written_by_git,
        )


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
        contents: Contents | None = None,
        session: str = "",
        is_kept: Callable[[str], bool] | None = None,
        permissions: Callable[[], Sequence[Permission]] = tuple,
    ) -> None:
        """`approved` are the only programs that it starts, besides `nested`, which runs the agent itself.

        It carries out `run` actions only with a `deadline`, which gives a time on the monotonic clock.
        `is_kept` says whether a snapshot has a file.
        """
        self.project = project
        self.cwd = (by_shell.cwd if by_shell else cwd) or project.root
        self._rewritten: dict[str, str] = {}
        self._approved = approved
        self._nested = nested
        self._deadline = deadline
        self._by_shell = by_shell
        self._by_git = by_git
        self._session, self._is_kept = session, is_kept
        self._permissions = cache(permissions)
        self._checkouts: dict[str, Checkout] = {}
        self._home_root = project.root
        self._secret_values: dict[str, dict[str, str]] = {}  # By the root of an area.
        self._committed: dict[str, set[str]] = {}
        self._dirty = DirtyFiles()
        self._spellings = cache(lambda path: spellings(path, self.cwd))
        # Each is made when a rule first asks, and then serves every area.
        self._written_by_folder = cache(lambda: self._by_folder(self.written()))
        self._meanwhile_by_folder = cache(lambda: self._by_folder(by_shell.meanwhile if by_shell else ()))
        self._changes_by_folder = cache(lambda: FilesByFolder(self.changes() or (), self._spellings))
        self._branches: dict[str, str | None] = {}
        self._repositories: dict[str, Repository] = {}
        self.contents = contents or Contents()
        self._given_up: dict[tuple[Program, str], Unavailable] = {}  # With the folder that it ran in.
        # These are different in each area.
        self._ignores_case: bool | None = None
        self.area = Area(root=project.root)
        self._places: dict[str, tuple[Place, ...]] = {}

    def in_area(self, area: Area) -> Self:
        view = super().in_area(area._replace(root=area.root or self.project.root))
        view._places, view._ignores_case = {}, None
        if area.root:
            view.project = Project.at(area.root)
        return view

    def places(self, path: str) -> tuple[Place, ...]:
        if path not in self._places:
            places = [self.place(whole) for whole in self._spellings(self.from_top(path))]
            if fs.isdir(places[0].path):  # Removing a folder removes what is in it.
                places += [place.as_folder() for place in places]
            self._places[path] = tuple(places)
        return self._places[path]

    def place(self, path: str) -> Place:
        if self._ignores_case is None:
            self._ignores_case = ignores_case(self.project)
        if not self._ignores_case:
            return self.area.place(path)
        folder = self.area.folder
        if within(path.lower(), folder.lower()):
            path = folder + path[len(folder) :]
        return self.area.place(path)._replace(ignores_case=True)

    def read(self, path: str) -> str | None:
        return self.contents.text(self.places(path)[0].path)

    def digest_of(self, path: str) -> str:
        return self.contents.digest(self.places(path)[0].path)

    def checkout_of(self, path: str) -> str:
        return git_root(path)

    def is_late(self) -> bool:
        return self.contents.is_late()

    def exists(self, name: str) -> bool:
        return fs.exists(fs.join(self.area.folder, name))

    def variable(self, name: str) -> str | None:
        return os.environ.get(name)

    def permissions(self) -> Sequence[Permission]:
        return self._permissions()

    def is_installed(self, program: str) -> bool:
        return bool(system.find_program(program, self.area.folder))

    def branch(self, folder: str = "") -> str | None:
        checkout = self._checkout(folder)
        if self._by_shell and not folder and checkout in self._by_shell.starts:
            return self._by_shell.starts[checkout][0]
        if checkout not in self._branches:
            self._branches[checkout] = git.branch(checkout)
        return self._branches[checkout]

    def repository(self, folder: str = "") -> Repository:
        checkout = self._checkout(folder)
        if checkout not in self._repositories:
            self._repositories[checkout] = branches.read(checkout) if checkout else super().repository()
        return self._repositories[checkout]

    def _checkout(self, folder: str) -> str:
        return git_root(fs.realpath(self.places(folder)[0].path)) if folder else self.project.git_root

    def written(self) -> Sequence[Written]:
        return self._by_shell.own if self._by_shell else ()

    def written_for(self, files: Trigger) -> Sequence[Written]:
        return self._written_by_folder().candidates(self.area, files)

    def written_meanwhile(self, files: Trigger) -> Sequence[Written]:
        return self._meanwhile_by_folder().candidates(self.area, files)

    def _by_folder(self, written: Sequence[Written]) -> FilesByFolder[Written]:
        return FilesByFolder(written, lambda file: self._spellings(file.path))

    def written_by_git(self) -> Sequence[Written]:
        return self._by_shell.written_by_git if self._by_shell else ()

    def earlier_text(self, file: Written) -> str | None:
        if file.key:
            data = Objects(self.project.snapshot_owner(file.path)).get(file.key)
            return None if data is None else files.text_of(data)
        return self.contents.earlier_text(file.path, file.blob) if file.blob else file.text

    def sees_writes(self) -> bool:
        return self._by_shell is not None

    def is_file(self, path: str) -> bool:
        return fs.isfile(self.places(path)[0].path)

    def is_link(self, path: str) -> bool:
        return fs.islink(self.places(path)[0].path)

    def is_conflicted(self, path: str) -> bool:
        return conflicts.is_open(self.places(path)[-1].path)

    def names_in(self, folder: str) -> Sequence[str]:
        try:
            return sorted(os.listdir(self.places(folder)[0].path))
        except (OSError, ValueError):
            return ()

    def is_new(self, path: str) -> bool | None:
        folder, name = fs.split(self.places(path)[0].path)
        if not (checkout := git_root(folder)):
            return None
        if folder not in self._committed:
            starts = self._by_shell.starts if self._by_shell else {}
            head = starts[checkout][1] if checkout in starts else "HEAD"
            self._committed[folder] = git.names_in(checkout, head, fs.relpath(folder, checkout))
        return name not in self._committed[folder]

    def is_ignored(self, path: str) -> bool:
        whole = real(self.places(path)[0].path)
        checkout = git_root(fs.dirname(whole))
        return bool(checkout and git.answer(checkout, "check-ignore", "--", whole))

    def is_committed(self, path: str) -> bool:
        whole = real(self.places(path)[0].path)
        checkout = git_root(fs.dirname(whole))
        name = fs.relpath(whole, checkout) if checkout else ""
        blob = git.answer(checkout, "rev-parse", "--quiet", "--verify", f"HEAD:{name}") if name else ""
        return bool(blob) and blob == git.answer(checkout, "hash-object", "--", name)

    def lacks_folder(self, path: str) -> bool:
        return not self.places("~/" if path == "~" else path)[-1].path.endswith("/")

    def sees_losses(self) -> bool:
        return True

    def checkout(self, path: str) -> Checkout | None:
        from nudges.workspace.checkout import RealCheckout  # noqa: PLC0415

        if (root := git_root(path.rstrip("/") or "/")) and root not in self._checkouts:
            self._checkouts[root] = RealCheckout(root, self._session, self._is_kept)
        return self._checkouts.get(root)

    def checkouts_in(self, folder: str) -> Sequence[str]:
        return tree.checkouts_in(folder.rstrip("/"))

    def secret_values(self) -> Mapping[str, str]:
        root = self.project.root
        if root not in self._secret_values:
            roots = list(dict.fromkeys((self._home_root, root)))
            self._secret_values[root] = paths.secret_values(tree.env_folders(roots, self.cwd))
        return self._secret_values[root]

    def not_secret(self, values: Collection[str]) -> Collection[str]:
        checkout = self.project.git_root
        committed = git.committed_among(checkout, values) if checkout else []
        return {*committed, *(value for value in values if "/" in value and self.is_file(value))}

    def staged_texts(self, path: str) -> tuple[str, str]:
        if self._by_git is None:
            return super().staged_texts(path)
        blobs = self._by_git.staged_blobs.get(path, ("", ""))
        before, after = (self.contents.earlier_text(path, blob) if blob else "" for blob in blobs)
        return before, after

    def pushed(self) -> Sequence[str]:
        return self._by_git.pushed if self._by_git else ()

    def changes(self) -> Sequence[str] | None:
        return self._by_git.changed_paths if self._by_git else None

    def changes_for(self, files: Trigger) -> Sequence[str]:
        return self._changes_by_folder().candidates(self.area, files)

    def versions(self) -> Sequence[Version]:
        return self._by_git.versions(self.area) if self._by_git else ()

    def blob(self, path: str, blob: str) -> bytes:
        return git.checked_out(self.project.git_root, fs.relpath(path, self.project.git_root), blob)

    def digest_before(self, path: str, edit: Event) -> str:
        return self._earlier(path).digest_before(edit)

    def earlier_content(self, path: str, digest: str) -> bytes | None:
        return self._earlier(path).content(digest) if digest else None

    def _earlier(self, path: str) -> "Earlier":
        from nudges.workspace.earlier import Earlier  # noqa: PLC0415

        return Earlier(real(path), self.project)

    def content_id(self, files: Trigger | None) -> str:
        if not (checkout := self.project.git_root):
            return ""
        head, candidates = self._dirty.of_rule(checkout, self.area, files)
        dirty = (
            place for place in map(self.place, candidates) if files is None or match_places(files, [place])
        )
        return fingerprint(
            head, *(fingerprint(place.name, self.contents.digest(place.path)) for place in dirty)
        )

    def own_text(self, name: str) -> str:
        return files.read_inside(self.project.root, fs.join(self.area.package, name))

    def runs_programs(self) -> bool:
        return self._deadline is not None

    def run(self, job: Job) -> Ran | None:
        if self._deadline is None:
            return None
        from nudges.workspace import jobs  # noqa: PLC0415

        checkout, shown = self.project.git_root, [file.path for file in job.shown]
        with self._dirty.watching(checkout, shown) if job.in_git and checkout else nullcontext():
            ran = jobs.carry_out(job, self, self._deadline())
        self.contents.forget()
        self._dirty.forget()
        earlier = dict(ran.earlier)
        for name in ran.changed:
            self._rewritten.setdefault(fs.join(self.area.folder, name), earlier.get(name, UNKNOWN))
        failures = tuple(one._replace(output=masked(one.output, self)) for one in ran.failures)
        return ran._replace(printed=masked(ran.printed, self), said=masked(ran.said, self), failures=failures)

    def rewritten(self) -> dict[str, str]:
        """By path, the earlier digest of each file that a `run` is known to have changed."""
        return dict.fromkeys(self._dirty.changed(), UNKNOWN) | self._rewritten

    def fences(self, text: str) -> Sequence[Fence]:
        from nudges.workspace import markdown  # noqa: PLC0415

        return markdown.fences(text)

    def query(self, query: Query, name: str, text: str) -> Sequence[Match]:
        from nudges.workspace import syntax  # noqa: PLC0415

        return syntax.find(query, name, text, is_too_large=self.contents.is_too_large)

    def find_code(self, pattern: CodePattern, name: str, text: str) -> Sequence[Match]:
        from nudges.workspace import ast_grep  # noqa: PLC0415

        return ast_grep.find(pattern, name, text)

    def check(self, checker: Program, name: str, text: str) -> Sequence[Match]:
        about, key = {"checker": checker.source}, (checker, self.area.folder)
        try:
            if key in self._given_up:
                raise self._given_up[key]
            done = self.start(checker.invocation, text, checker.timeout, files=(name,))
        except NotApproved:
            raise
        except Unavailable as error:
            if checker.strict:
                return [Match(0, 0, about | {"status": str(error)}, str(error))]
            self._given_up[key] = error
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
            raise NotApproved("its program is not approved. Review it with `nudges trust`")
        from nudges.workspace import programs  # noqa: PLC0415

        if self._by_git:
            self._by_git.forget()
        argv = programs.argv_of(invocation, files, env.get(PROJECT_VARIABLE))
        folder = self.area.folder
        if not any(name in os.environ for name in STARTED_BY_GIT):
            return programs.run(argv, given, folder, timeout, env)
        from nudges.workspace import git_environment  # noqa: PLC0415

        with git_environment.for_program(folder) as for_git:
            return programs.run(argv, given, folder, timeout, {**for_git, **env})
