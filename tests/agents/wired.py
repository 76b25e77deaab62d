"""A real agent in a scratch project, wired by the real `nudges init`."""

from nudges.agents import registry
from tests.adapters.scenarios import Outcome
from tests.scratch import BIN, NUDGES, Scratch


class Wired:
    def __init__(self, agent, project, home):
        self.agent, self.scratch = agent, Scratch(project, home, git=False)

    def init(self, *names):
        flags = [f"--{name}" for name in names or [self.agent.name]]
        done = self.agent.command(
            [NUDGES, "init", *flags], self.scratch.root, home=self.scratch.home, path=[BIN]
        )
        assert done.exit_code == 0, done

    def play(self, prompt, script=(), *, path=(BIN,), **options):
        run = self.agent.run(self.scratch.root, prompt, script, home=self.scratch.home, path=path, **options)
        assert run.exit_code is not None, run
        log = self.scratch.home / ".local/state/nudges/faults.log"
        assert not log.exists(), log.read_text()
        main, sub = ([run.seen(n, t) for n in range(len(run.bodies(t)))] for t in ("main", "sub"))
        shown = self.agent.shown(run)
        said = " ".join(f"{shown} {main[-1:]} {sub[-1:]}".split())
        assert "a newer nudges" not in said, "a call of the real agent was not understood"
        return Outcome(registry.adapter(self.agent.name), self.scratch.root, main, sub, shown)
