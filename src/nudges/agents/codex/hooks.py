"""Codex CLI."""

from nudges.agents import dialect
from nudges.agents.adapter import Adapter, as_a_reason
from nudges.agents.codex import rollout
from nudges.agents.payloads import Payload, result_text, text, tool_input
from nudges.agents.tools import changed_input, others, tool_event
from nudges.model.event import Event
from nudges.model.verdict import Verdict

# What the terminal interface submits when the person accepts a plan.
PLAN_ACCEPTED = "Implement the plan."
MCP_PREFIX = "mcp__"
TOOLS = {
    "Bash": "system-shell command",
    "apply_patch": "patch command",
    "view_image": "read path",
    "collaborationspawn_agent": "spawn",
    "spawn_agent": "spawn",
    "request_user_input": "question",
    "message_userrequest_user_input": "question",
    # A hook gets `exec_command` as Bash, and each call that the JavaScript of `exec` makes by itself.
    "exec_command": "system-shell cmd workdir",
    **others(
        "clockcurr_time clocksleep collaborationfollowup_task collaborationinterrupt_agent "
        "collaborationlist_agents collaborationsend_message collaborationwait_agent exec goalscreate_goal "
        "goalsget_goal goalsupdate_goal "
        "list_agent_models list_mcp_resource_templates list_mcp_resources read_mcp_resource "
        "request_user_input_async send_message_to_user_async wait write_stdin"
    ),
    **others("create_goal get_goal update_goal update_plan"),  # Older versions offer these.
}


def parse(payload: Payload, _name: str = "") -> Event | None:
    event = dialect.envelope(payload, "turn_id")
    if event is None or payload.get("review_only") is True:
        return None
    if event.kind == "prompt":
        return event._replace(automatic=event.text == PLAN_ACCEPTED)
    if event.tool.endswith("spawn_agent") and not event.tool.startswith(MCP_PREFIX):
        # The task may be ciphertext, so it is neither read nor changed.
        return event._replace(kind="spawn", arguments=tool_input(payload, "tool_input"))
    return tool_event(event, TOOLS, tool_input(payload, "tool_input")) if event.tool else event


def refine(event: Event, payload: Payload) -> Event:
    """What the payload leaves out is in the transcript."""
    if event.after:
        response = payload.get("tool_response")
        is_error = isinstance(response, dict) and response.get("isError") is True
        event = event._replace(output=result_text(response), succeeded=not is_error, result=response)
    if event.kind not in ("prompt", "stop", "subagent-start") and not (event.kind == "shell" and event.after):
        return event
    path = text(payload, "transcript_path")
    if event.kind == "shell":
        code = rollout.exit_code(path, event.call, event.turn)
        return event._replace(succeeded=None if code is None else code == 0, status=code)
    thread = rollout.thread(path)
    if event.kind == "prompt":
        return event._replace(headless=thread.is_headless)
    if event.kind == "subagent-start":
        # A brief depends on who spawns, not on who is spawned.
        return event._replace(subagent_id=thread.parent if thread.depth > 1 else "")
    if thread.depth:
        # Older versions send a subagent's stop as the main agent's.
        return event._replace(kind="subagent-stop", subagent_id=event.subagent_id or thread.id)
    return event._replace(kind="exit-plan-mode") if rollout.is_planning(path, event.turn) else event


def render(verdict: Verdict, event: Event, payload: Payload) -> Payload:
    extra: Payload = {}
    if (changed := changed_input(verdict, event)) is not None:
        # Codex drops a rewrite that comes without "allow", and takes "allow" as no approval of anything.
        extra = {"permissionDecision": "allow", "updatedInput": changed}
    if verdict.result is not None:
        verdict = verdict._replace(refusal=as_a_reason(result_text(verdict.result), event))
    return dialect.reply(verdict, payload, extra)


ADAPTER = Adapter(
    name="codex",
    title="Codex",
    version="0.177.3",
    oldest="0.148.0",
    parse=parse,
    render=render,
    tools=TOOLS,
    layout=dialect.LAYOUT._replace(
        context=(*dialect.LAYOUT.context, "turn_id", "review_only"), special=("spawn_agent",)
    ),
    refine=refine,
    events=dialect.KINDS,
    delivers={
        "session-start": "context note resume clear compact",
        "prompt": "context block note optimize supersede",
        "tool": "context block note",
        "shell": "context block input note",
        "after-tool": "context note result failed-result if-ended",
        "subagent-start": "context",
        "exit-plan-mode": "block note",
        "stop": "block note message",
        "subagent-stop": "block note message",
        **dict.fromkeys(("pre-compact", "compact", "waiting", "session-end"), "no-reply note"),
    },
    counterparts={"request_user_input": "AskUserQuestion"},
    loads=dict.fromkeys(("AGENTS.md", "AGENTS.override.md"), "launch"),
    mcp_prefix=MCP_PREFIX,
    marks=("CODEX_THREAD_ID", "CODEX_SESSION_ID"),
    session_variable="CODEX_SESSION_ID",
    nested=("codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "-"),
)
