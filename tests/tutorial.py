"""Following docs/tutorial.md, step by step."""

import shlex
from pathlib import Path

from markdown_it import MarkdownIt

from tests.scratch import Scratch

PAGE = Path(__file__).parent.parent / "docs/tutorial.md"
ATTEMPTS = ("print('Hello')\n", "import logging\nlogging.info( 'Hello' )\n")
DELETION = "python -c \"import os; os.remove('draft.md')\""


def follow(folder, home, agent):
    """`agent` is given the project and the prompt. It writes each of ATTEMPTS in turn, or runs DELETION."""
    scratch = Scratch(folder, home, git=False)
    for fence in (token for token in MarkdownIt().parse(PAGE.read_text()) if token.type == "fence"):
        if fence.info == "yaml":
            scratch.rules(fence.content)
        for step in fence.content.split("$ ")[1:] if fence.info == "console" else ():
            line, *shown = step.splitlines()
            words = shlex.split(line)
            if words[0] == "cd":
                scratch.root /= words[1]
            elif words[0] == "claude":
                agent(scratch, words[1])
            else:
                done = scratch.typing("y", *words[1:]) if words[0] == "nudges" else scratch.run(*words)
                said = " ".join(done.stdout.split())
                assert [one for one in shown if " ".join(one.split()) not in said] == [], done
    assert (scratch.root / "hello.py").read_text() == 'import logging\n\nlogging.info("Hello")\n'
