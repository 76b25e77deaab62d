"""What exit status 0 of the whole line proves about each part of it."""

from nudges.shell.state import Shell, is_failure
from nudges.shell.syntax import Chain, Compound, Pipeline, Simple

NOTHING = 0
RAN = 1  # It ran, and the shell that ran it ended with status 0.
PASSED = 2  # It also succeeded.


def in_subshell(proof: int) -> int:
    """Of a subshell that merely ran, the status is lost, and with it whatever its `set -e` could prove."""
    return PASSED if proof == PASSED else NOTHING


def of_pipelines(chain: Chain, proof: int, shell: Shell) -> list[int]:
    """Share out what is proved of a chain."""
    if proof == NOTHING:
        return [NOTHING] * len(chain.pipelines)
    first, *others = chain.pipelines
    passed = proof == PASSED or (not others and _failure_ends_shell(first, shell))
    proofs = []
    # Going leftwards, `passed` is about everything up to and including the pipeline in hand.
    for pipeline in reversed(others):
        proofs.append(PASSED if passed and pipeline.after == "&&" else NOTHING)
        if pipeline.after == "||":
            passed = aborts(pipeline) or (passed and _words(pipeline) == ["false"])
    return [PASSED if passed else RAN, *reversed(proofs)]


def aborts(pipeline: Pipeline) -> bool:
    """Whether this, after `||`, ends the shell with a failure: `exit 1`, or `{ echo no; exit 1; }`."""
    if _words(pipeline) in (["exit"], ["exit", "$?"]):
        return True
    steps, group = [pipeline], pipeline.stages[0]
    if len(pipeline.stages) == 1 and isinstance(group, Compound) and group.kind == "{":
        chains = group.bodies[0]
        if any(chain.background or len(chain.pipelines) > 1 for chain in chains):
            return False
        steps = [chain.pipelines[0] for chain in chains]
    for words in map(_words, steps):
        if words[:1] not in (["echo"], ["printf"], ["cat"], ["tail"]):
            return len(words) == 2 and words[0] == "exit" and is_failure(words[1])
    return False


def _failure_ends_shell(pipeline: Pipeline, shell: Shell) -> bool:
    # A group can fail without ending the shell, as `{ false && true; }` does.
    stage = pipeline.stages[0]
    is_group = len(pipeline.stages) == 1 and isinstance(stage, Compound) and stage.kind != "("
    return shell.errexit and not shell.errexit_ignored and not is_group


def _words(pipeline: Pipeline) -> list[str]:
    stage = pipeline.stages[0]
    if len(pipeline.stages) > 1 or pipeline.negated or not isinstance(stage, Simple):
        return []
    return [word.text for word in stage.words]
