"""Which lines provably only read. The lines are model-written; those that can run are also run."""

import pytest

from nudges.shell import effects
from nudges.shell.commands import read
from nudges.shell.effects import line_only_reads

ONLY_READ = [
    "ls -la src",
    "cat a 2>/dev/null | head -5; wc -l *.py",
    "cd src && grep -rn 'a > b' . 2>&1 | sort -k2,2 -u | uniq -c",
    "git -C . --no-pager log --oneline -5 && git diff --stat && git status --short",
    "git stash list; git branch -a; git remote -v",
    "sed -n '1,5p' a",
    "awk '{print $1}' a",
    "find . -name '*.py' -exec cat {} +",
    "find . -type f | xargs grep -l x",
    'echo "$(pwd)" `date`; diff <(ls) <(ls src)',
    "LC_ALL=C timeout 5 /bin/ls",
    "bash -c 'ls; cat a' >&2",
    'for f in *; do head -1 "$f"; done',
    "cat <<'EOF'\n$(touch new)\nEOF",
]
WRITE = [
    "ls > new",
    "ls &> new",
    "ls >& new",
    "ls 2>> new",
    "{ ls; } > new",
    "cat <> new",
    "echo $(touch new)",
    'ls "`touch new`"',
    "cat <(touch new)",
    "cat <<EOF\n$(touch new)\nEOF",
    "echo ${x:-$(touch new)}",
    "echo $(( $(touch new; echo 1) ))",
    "x=$(touch new)",
    "[[ -n $(touch new) ]]",
    "case $(touch new) in *) ls;; esac",
    "find . -name a -exec touch new \\;",
    "find . -name a -delete",
    "find . -fprint new",
    "sort -o new a",
    "sort -uonew a",
    "sort a --out=new",
    "o=-o; sort $o new a",
    "sort {-o,new} a",
    "echo -o new a | xargs sort",
    "uniq a new",
    "uniq [al]*",
    "sed --line-length 5 -n 'w new' a",
    "awk -W interactive '{print > \"new\"}' a",
    "sed -n 'w new' a",
    "sed -n -e p -e 's/a/b/w new' a",
    "sed -ni p a; touch new",
    "sed --in-pl s/x/y/ a",
    "sed '1e touch new' a",
    "awk '{print > \"new\"}' a",
    "awk 'BEGIN {system(\"touch new\")}'",
    "git diff --output=new",
    "git -c alias.s='!touch new' s",
    "git -c core.fsmonitor='touch new' status",
    "echo 'touch new' | cat | cat - | sh",
    "bash script",
    "./ls",
    "PATH=.:$PATH; ls",
    "ls() { touch new; }; ls",
    "trap 'touch new' EXIT; ls",
    "eval 'touch new'",
    "c=touch; $c new",
    "ls | tee new",
]
MAY_WRITE = [
    "make",
    "git commit",
    "git stash",
    "rg --pre ./x a",
    "fd -x rm",
    "PAGER=./x git log",
    "sudo ls",
    "env -S x",
]


def changes_a_file(scratch, line):
    scratch.write("a", "x a\n"), scratch.write("src/a.py"), scratch.write("script", "touch new")
    scratch.write("ls", "#!/bin/sh\ntouch new").chmod(0o755)
    scratch.commit()
    scratch.run("bash", "-c", line)
    return bool(scratch.git("status", "--porcelain").stdout)


@pytest.mark.parametrize("line", [*ONLY_READ, *WRITE])
def test_a_line_only_reads_if_running_it_changes_nothing(scratch, line):
    assert line_only_reads(line) == (line in ONLY_READ) != changes_a_file(scratch, line)


@pytest.mark.parametrize("line", MAY_WRITE)
def test_a_line_that_runs_something_unknown_may_write(line):
    assert not effects.only_reads(read(line)) and not effects.shows_all_writes(read(line))


@pytest.mark.parametrize(
    ("line", "is_shown"),
    [
        ("mkdir -p a && cp b a/ && echo x >> c; ls", True),
        ("rm *.py", False),
        ("echo x > $out", False),
        ("cd $dir && touch a", False),
        ("ls | xargs rm", False),
        ("touch a && make", False),
    ],
)
def test_a_line_shows_all_its_writes_only_if_it_names_each_file(line, is_shown):
    assert effects.shows_all_writes(read(line)) == is_shown
