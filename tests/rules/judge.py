"""Which rules would hold a call back in a real project."""

from nudges.engine.decide import decide
from nudges.front.paths import spellings
from nudges.model.event import Edit, Event
from nudges.projects.project import discover
from nudges.rules.load import load
from nudges.workspace.facts import Workspace
from tests.story import candidates


def lines(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().splitlines()]


class Judge:
    """Says which rules would stop a call in a real project. Nothing is run."""

    def __init__(self, scratch):
        self.scratch, self.rules = scratch, load(discover()).rules

    def __call__(self, kind, **fields):
        event = Event(kind, **fields)._replace(cwd=str(self.scratch.root))
        chosen = candidates(event, self.rules, lambda path: spellings(path, event.cwd))
        verdict = decide(event, self.rules, facts=Workspace(discover()))
        assert decide(event, chosen, facts=Workspace(discover())) == verdict, (
            "the prefilter changed a verdict"
        )
        assert not verdict.faults
        return [row.rule for row in verdict.rows if row.what in ("block", "ask")]

    def shell(self, line):
        """A line that begins with `PS> ` is PowerShell."""
        language = "powershell" if line.startswith("PS> ") else "bash"
        return self("shell", text=line.removeprefix("PS> "), language=language)

    def misjudged(self, held, free):
        """Of two texts with a command on each line, the lines that come out wrong."""
        wrong = {line: "passes" for line in lines(held) if not self.shell(line)}
        return wrong | {line: rules for line in lines(free) if (rules := self.shell(line))}

    def write(self, name, content="x"):
        return self("edit", edits=(Edit(name, content),))
