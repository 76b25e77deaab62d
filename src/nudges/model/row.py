"""A row of the journal."""

from typing import NamedTuple


class Row(NamedTuple):
    """`what` is the action that was delivered, or something that was seen:

    paced                             a hint held back; for `seconds` it need not be judged again
    followed, rearmed                 its `wants` met; the conversation compacted
    turn                              a prompt; `value` is the turn that it begins or continues
    changed                           a file that `changed` follows; `value` is its earlier digest
    merged                            that file's untested change has gone on to another checkout
    judged                            a stop has passed, so the changes before it are done with
    started                           a run that `needs` names; `value` stands for its call
    passed, and `changes.NO_PASS`     how it ended
    PASSED_FOR_COMMIT                 a pass that counts for a commit; `key` is the content that passed
    run                               a program; `value` is passed, failed or fault, and empty if not started
    FOUND, KNOWN                      the hashes of its findings in a file; a stop that has passed with them
    TOO_SLOW                          it has run out of time at a stop; `key` is its command and timeout
    report                            a shell write that broke a rule
    blamed                            a guarded file that it changed; `value` is its old digest, `key` its new
    held, released                    a stop held back by any rule; one let through at our bound
    allowed, spent                    see `allowances`; a use of one that is for a single call
    overridden                        a rule that a person let something past; `value` says how
    unapproved                        a file to which a command added a waiver
    prompted, offered, resubmitted    the optimiser's progress
    fault                             a problem; `value` is what the user was told
    """

    at: float
    agent: str
    session: str
    subagent_id: str
    rule: str
    what: str
    key: str = ""  # What the row belongs to, such as a turn or a checklist's cycle.
    value: str = ""
    size: int = 0  # Characters that the model was given.
    subject: str = ""  # The file's path, or the action that a checklist held back.
    number: int = 0  # Of a checklist's message,
    total: int = 0  # and of all its messages.
    seconds: float = 0  # How long a program ran, or a hint is muted.


# These names differ from their values, which journals have stored.
PASSED_FOR_COMMIT = "vouched"
CHANGED_AFTER_RUN = "overtaken"
CHANGED_DURING_RUN = "disturbed"
FOUND, KNOWN, TOO_SLOW = "found", "known", "too-slow"
# Rows of these kinds belong to no session. They are about a checkout, and Git's hooks there look for them.
FOR_ALL = (PASSED_FOR_COMMIT,)
