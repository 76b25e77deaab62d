"""The environment of a program that is started from one of Git's hooks.

Git tells a hook about its repository and its commit in variables. A test suite that inherited them would
work on that commit whenever it made a repository of its own, and could replace all of its files. Yet the
program needs them to see what is being committed. So a small `git` comes first on its PATH, which gives
the variables to Git's commands in this repository, and to no others.
"""

import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from nudges import system
from nudges.engine.facts import Unavailable
from nudges.system import fs
from nudges.workspace import git

# The parts of a repository. Each is a path.
PARTS = (
    *("GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH"),
    *("GIT_GRAFT_FILE", "GIT_SHALLOW_FILE"),
)
REMOVED = (*PARTS, "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX")
# What came of the options of the command that called the hook. The program itself may read these.
OPTIONS = (
    *("GIT_CONFIG_PARAMETERS", "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_REFLOG_ACTION"),
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
    *("GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_ATTR_SOURCE"),
)
SCRIPT = """\
#!/bin/sh
is_for_this_repository() {{
  # Keep only the options before the subcommand, since they may name another repository.
  subcommand= is_value=
  for word do
    shift
    [ -z "$subcommand" ] || continue
    case $is_value$word in
      -C | -c | --git-dir | --work-tree | --namespace | --config-env | --attr-source) is_value=yes ;;
      -*) ;;
      *) [ -n "$is_value" ] || {{ subcommand=$word; continue; }}; is_value= ;;
    esac
    set -- "$@" "$word"
  done
  # These make another checkout, wherever they are run.
  case $subcommand in "" | init | clone | worktree) return 1 ;; esac
  if found=$({git} "$@" rev-parse --absolute-git-dir 2>/dev/null); then
    [ "$found" = {git_dir} ]
  else
    # With --git-dir, a repository need not be found from its own work tree.
    [ $# = 0 ] && [ "$(pwd -P)" = {folder} ] && export GIT_DIR={git_dir} GIT_WORK_TREE={work_tree}
  fi
}}
[ "$GIT_INDEX_FILE" != {relative_index} ] || unset GIT_INDEX_FILE
if is_for_this_repository "$@"; then
  :{restore}
else
  :{forget}
fi
exec {git} "$@"
"""


@contextmanager
def for_program(folder: str) -> Iterator[dict[str, str | None]]:
    """The variables to change for a program that runs in this folder. None removes one."""
    found = git.answer(".", "rev-parse", "--absolute-git-dir")
    if not found:
        yield dict.fromkeys(REMOVED)
        return
    git_dir, work_tree = fs.normpath(found), git.answer(".", "rev-parse", "--show-toplevel")
    index = _relative_index(git_dir, work_tree)
    try:
        with tempfile.TemporaryDirectory(prefix="nudges-git-") as programs:
            path = fs.join(programs, "git")
            with open(path, "wb") as file:
                file.write(os.fsencode(_script(folder, git_dir, work_tree, index)))
            os.chmod(path, 0o700)
            search_path = os.pathsep.join((programs, *os.get_exec_path()))
            yield dict.fromkeys(REMOVED) | {"GIT_INDEX_FILE": index or None, "PATH": search_path}
    except OSError as error:
        raise Unavailable(f"a temporary folder cannot be written ({error.strerror})") from None


def _relative_index(git_dir: str, work_tree: str) -> str:
    """For a program that does not look for Git on PATH, as on Windows.

    `commit -a` and `commit PATH` have an index of their own. By a relative name, it is another file in
    every other repository. A linked worktree's has no such name.
    """
    folder, name = fs.split(fs.realpath(os.environ.get("GIT_INDEX_FILE", "")))
    if name != "index" and folder == git_dir == fs.join(work_tree, ".git"):
        return f".git/{name}"
    return ""


def _script(folder: str, git_dir: str, work_tree: str, relative_index: str) -> str:
    parts = {name: fs.abspath(os.environ[name]) for name in PARTS if name in os.environ}
    options = {name: os.environ[name] for name in (*OPTIONS, *_set_by_the_commit()) if name in os.environ}
    # In both cases, a value that the program has set by itself stays.
    restore = (f'[ -n "${name}" ] || export {name}={shlex.quote(path)}' for name, path in parts.items())
    forget = (f'[ "${name}" != {shlex.quote(value)} ] || unset {name}' for name, value in options.items())
    return SCRIPT.format(
        git=shlex.quote(fs.abspath(system.find_program("git"))),
        folder=shlex.quote(fs.realpath(folder)),
        git_dir=shlex.quote(git_dir),
        work_tree=shlex.quote(work_tree),
        relative_index=shlex.quote(relative_index),
        restore="".join(f"\n  {line}" for line in restore),
        forget="".join(f"\n  {line}" for line in forget),
    )


def _set_by_the_commit() -> list[str]:
    """Git gives a hook the author and never the committer. So where both are set, the person has set them."""
    fields = ("NAME", "EMAIL", "DATE")
    return [f"GIT_AUTHOR_{field}" for field in fields if f"GIT_COMMITTER_{field}" not in os.environ]
