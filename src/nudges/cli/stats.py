from collections.abc import Iterable, Sequence

from nudges.cli.figures import (
    Since,
    Summary,
    history_of,
    is_active,
    local,
    nothing_yet,
    print_figures,
    ranked,
    start_of,
    summary,
    totals,
)
from nudges.cli.output import Json, fail, print_json, say, say_wrapped, warn
from nudges.engine.matching.excerpts import printable
from nudges.engine.wording import plural
from nudges.projects.project import discover
from nudges.rules.load import load
from nudges.state.journal.reports import Unreadable, iso_time
from nudges.state.journal.tally import Tally


def stats(since: Since = "", json: Json = False) -> None:
    """Show what each rule has cost and achieved.

    * **Fired**: times it was delivered. Each message of a checklist counts.
    * **Paced**: times a hint was held back by `every`, `max` or `wants`. After three in a row, hooks spare
      themselves the rule and count only the first of each turn.
    * **Overridden**: times a person let something past it. A rule with many needs mending.
    * **Tokens**: the characters that it gave the model, divided by 4.
    * **Saved**: commands rewritten in place, each sparing a refusal and a retry.
    * **Runs**, **Failed**, **Time**: times its program ran, times that failed, and how long it took in all.
    * **Followed**: of the agents that got a hint, those that then did what it `wants`. An agent counts
      once however often it was hinted, and anew after a compaction. One that needed no hint is not counted.
    """
    project, start = discover(), start_of(since)
    loaded = load(project)
    warn(loaded.problems)
    try:
        tally = Tally(history_of(project).rows(), start)
    except Unreadable as error:
        fail(str(error))
    rules = {rule.name: rule for rule in loaded.rules}
    # A rule with an error is in the file, though not in force.
    written = {*rules, *(problem.rule for problem in loaded.problems)}
    report = ranked(
        summary(name, tally.rules[name], rules.get(name)) | {"exists": name in written}
        for name in dict.fromkeys((*rules, *tally.rules))
        if name
    )
    faults = sum(figures.faults for figures in tally.rules.values())
    if json:
        first = None if tally.first is None else iso_time(tally.first)
        print_json({"from": first, "faults": faults, "rules": report})
    elif tally.first is None:
        say(f"{nothing_yet(since)} `nudges doctor` shows whether the hooks are live.")
    else:
        _show(report, tally.first, faults)


def _show(report: Sequence[Summary], first: float, faults: int) -> None:
    say(f"Since {local(first)}: {totals(report)}.")
    print_figures(report)
    notes = {
        "Did not fire": [one["rule"] for one in report if one["exists"] and not is_active(one)],
        "No longer among the rules": [one["rule"] for one in report if not one["exists"]],
        "Done with no hint": _counted(report, "unprompted"),
        "Stops let through unmet": _counted(report, "released"),
    }
    lines = [f"{heading}: {', '.join(map(printable, names))}." for heading, names in notes.items() if names]
    if faults:
        lines.append(f"{plural(faults, 'fault')}: see `nudges log`.")
    for line in ("", *lines, "`nudges stats --help` defines each figure."):
        say_wrapped(line)


def _counted(report: Iterable[Summary], figure: str) -> list[str]:
    return [f"{one['rule']} ({one[figure]:,})" for one in report if one[figure]]
