"""From an event to a verdict, in two halves. The loop names no feature."""

from collections.abc import Sequence

from nudges.engine import allowances, features
from nudges.engine.context import Context
from nudges.engine.facts import Facts, Unavailable
from nudges.engine.features import Stage
from nudges.engine.hit import Hit
from nudges.engine.memory import Memory, Session
from nudges.model.event import Event
from nudges.model.row import Row
from nudges.model.rule import Rule
from nudges.model.verdict import Verdict

TOO_DEEP = "a command nests too deeply to be read whole; only its outer part was judged."


def decide(
    event: Event, rules: Sequence[Rule], memory: Memory | None = None, facts: Facts | None = None
) -> Verdict:
    """Nothing is changed: to have the verdict count towards later ones, add its rows to the memory."""
    return apply_actions(match_rules(event, rules, memory or Memory(), facts or Facts()), event.at)


def match_rules(event: Event, rules: Sequence[Rule], memory: Memory, facts: Facts) -> Context:
    """The first half: which rules fire. It may fetch slow facts and run programs, so nothing is locked."""
    context = Context(event, rules, memory, facts)
    others = []
    for rule in rules:
        if features.action_of(rule).stage == "transform":
            _prepare(_hits(rule, context.for_rule(rule)), context)
        else:
            others.append(rule)
    hits = [hit for rule in others for hit in _hits(rule, context.for_rule(rule))]
    for rule in rules:
        _observe(rule, context.for_rule(rule))
    filters = [hit for hit in hits if features.action_of(hit.rule).stage == "filter"]
    _prepare([hit for hit in hits if not (hit.rule.run or hit in filters)], context)
    # After the rules, so that none judges what they write.
    _run_programs([hit for hit in hits if hit.rule.run], context)
    if context.current is not event and not event.after:
        _guard_again(others, context)
    _prepare(filters, context)
    if context.shell and context.shell.parsed and context.shell.parsed.too_deep:
        context.faults.append(TOO_DEEP)
    return context


def needs_journal(context: Context) -> bool:
    """Whether the second half may have anything to deliver or to record."""
    return bool(context.hits or context.runs or context.observations or _concerns_turns(context))


def apply_actions(context: Context, now: float) -> Verdict:
    """The second half: what is delivered, given what was before. It is quick and asks for no facts.

    A hook calls it with the journal locked, and reads the clock only then, so that rows are in time order.
    """
    session = Session(context.current._replace(at=now), context.session.memory)
    if _concerns_turns(context):
        session.note_turn()
    verdict = Verdict(faults=tuple(context.faults)).adding(notes=allowances.grant(session, context.rules))
    hits, allowed = _apart_from_allowed(context.hits, session)
    verdict = _deliver(features.REFUSING, hits, session, verdict)
    if context.runs:
        from nudges.engine import programs  # noqa: PLC0415 - Like a feature, it is loaded when a rule needs it.

        verdict = programs.record(context.runs, session, verdict)
    if not verdict.refusal:  # Otherwise an allowance is kept for the next attempt.
        for observation in context.observations:
            observation(session)
        verdict = _deliver(features.GOING_ON, hits, session, verdict)
        verdict = verdict.adding(notes=filter(None, [allowances.use(*one, session) for one in allowed]))
    return verdict._replace(faults=tuple(dict.fromkeys(verdict.faults)), rows=tuple(session.added))


def _would_refuse(hits: Sequence[Hit], context: Context) -> bool:
    """Nothing is recorded."""
    rehearsal = Session(context.event, context.session.memory)
    hits, _ = _apart_from_allowed(hits, rehearsal)
    return bool(_deliver(features.REFUSING, hits, rehearsal, Verdict()).refusal)


def _apart_from_allowed(hits: Sequence[Hit], session: Session) -> tuple[list[Hit], list[tuple[Row, Rule]]]:
    """The hits that stand, and the other ones' rules, each with its allowance."""
    standing, allowed = [], {}
    for hit in hits:
        allowance = allowances.find(hit.rule, session) if features.action_of(hit.rule).holds_back else None
        if allowance and _has_effect(hit, session):
            allowed[hit.rule.name] = allowance, hit.rule
        else:
            standing.append(hit)
    return standing, list(allowed.values())


def _has_effect(hit: Hit, session: Session) -> bool:
    """Whether it would hold anything back or say anything. A finished checklist would not."""
    verdict = _deliver(features.STAGES, [hit], Session(session.event, session.memory), Verdict())
    return bool(verdict.refusal or verdict.question or verdict.hints)


def _hits(rule: Rule, context: Context) -> list[Hit]:
    """The rule's hit, or else none, with the reason left in the context."""
    try:
        outcome = _judge(rule, context)
        # A project's rewrite must not get a command past the person's own guard.
        if isinstance(outcome, str) and rule.personal and features.guards(rule) and context.rewritten:
            original = _judge(rule, context.shared(Context.as_it_came))
            outcome = original if isinstance(original, Hit) else outcome
    except Unavailable as error:
        context.skip(rule, error)
        return []
    if isinstance(outcome, str):
        context.quiet[rule.name] = outcome
        return []
    return [outcome]


def _judge(rule: Rule, context: Context) -> Hit | str:
    triggers = features.concerned(rule, rule.triggers, context.event)
    if not triggers:
        return f"it is for {' or '.join(dict.fromkeys(trigger.on for trigger in rule.triggers))}"
    if rule.programs and allowances.is_switched_off(rule, context.session):
        return "`nudges allow --for` has switched it off"
    kind = features.trigger_kind(triggers[0].on)
    if kind.is_costly and kind.is_costly(rule):
        early = features.meet_conditions(Hit(rule, {}), context)
        if isinstance(early, str):
            return early
    hit = features.first_match(rule, triggers, context)
    if hit is None:
        return kind.no_match(rule) if kind.no_match else features.NO_MATCH
    return features.meet_conditions(hit, context)


def _prepare(hits: Sequence[Hit], context: Context) -> None:
    for action, own in features.by_action(hits):
        if not (action.is_costly and _would_refuse(context.hits, context)):
            context.hits += action.prepare(own, context) if action.prepare else own


def _run_programs(hits: Sequence[Hit], context: Context) -> None:
    """In file order, and only for as long as nothing refuses the call.

    Claude Code starts its scripts all at once, so no other program keeps one of those from running.
    """
    if not hits or _would_refuse(context.hits, context):
        return
    from nudges.engine import programs  # noqa: PLC0415 - Like a feature, it is loaded when a rule needs it.

    def refuse(runs: Sequence[Hit]) -> bool:
        return _would_refuse(programs.outcomes(runs, context), context)

    deciding: list[Hit] = []  # The runs that refuse, and all scripts, since one may overrule another.
    for hit in hits:
        if hit.rule.protocol or not refuse(deciding):
            runs = programs.run(hit, context)
            context.runs += runs
            if hit.rule.protocol or refuse(runs):
                deciding += runs
    context.hits += programs.outcomes(context.runs, context)


def _guard_again(rules: Sequence[Rule], context: Context) -> None:
    """A script has changed the call, and must not get it past a guard."""
    again = Context(context.current, context.rules, context.session.memory, context.facts)
    done = {hit.rule.name for hit in (*context.runs, *context.deferred)}
    guards = (rule for rule in rules if features.guards(rule) and not (rule.protocol or rule.name in done))
    hits = [hit for rule in guards for hit in _hits(rule, again.for_rule(rule))]
    _prepare([hit for hit in hits if not hit.rule.run], again)
    _run_programs([hit for hit in hits if hit.rule.run], again)
    for rule in context.rules:
        _observe(rule, again.for_rule(rule))
    context.hits += again.hits
    context.runs += again.runs
    context.deferred += again.deferred
    context.faults += again.faults
    context.observations, context.shell = again.observations, again.shell


def _observe(rule: Rule, context: Context) -> None:
    try:
        for feature in features.beyond_triggers(rule):
            if feature.observe and (observation := feature.observe(rule, context)):
                context.observations.append(observation)
    except Unavailable as error:
        context.skip(rule, error)


def _concerns_turns(context: Context) -> bool:
    return context.event.kind in features.TURN_KINDS and any(
        features.counts_turns(rule) for rule in context.rules
    )


def _deliver(stages: Sequence[Stage], hits: Sequence[Hit], session: Session, verdict: Verdict) -> Verdict:
    for action, own in features.by_action(hits):
        if action.stage in stages:
            # A rule speaks once, though it may be several of ours, or be in several of the rule files.
            distinct: dict[object, Hit] = {}
            for hit in own:
                distinct.setdefault((hit.rule.written_name, hit.message, hit.detail, hit.prepared), hit)
            verdict = action.deliver(list(distinct.values()), session, verdict)
    return verdict
