// Connects OpenClaw to nudges. `nudges init --openclaw` writes this file; the rules are in nudges.yaml.
import { execFile } from "node:child_process";

const COMMAND = "nudges";
const FLAGS = [];
const IF_MISSING = "";

const PATIENCE_MS = 590_000; // A rule may run the tests.
const WAIT = { timeoutMs: 600_000 }; // Then OpenClaw gives up on a hook and blocks the tool.
const MOST_SESSIONS = 1000;
const PLAIN_HOOKS = [
  "before_tool_call",
  "before_agent_finalize",
  "before_compaction",
  "after_compaction",
  "session_end",
];

// OpenClaw loads this file more than once, and takes the middleware from another copy than the hooks.
const shared = (globalThis[Symbol.for("nudges")] ??= { sessions: new Map(), warned: false });
const { sessions } = shared;

function session(key) {
  const known = sessions.get(key) ?? {};
  sessions.delete(key);
  sessions.set(key, known);
  if (sessions.size > MOST_SESSIONS) sessions.delete(sessions.keys().next().value);
  return known;
}

function run(hook, payload, deadline) {
  return new Promise((resolve, reject) => {
    const timeout = Math.max(1, deadline - Date.now());
    const options = { timeout, killSignal: "SIGKILL", maxBuffer: Infinity };
    const done = (error, output) => (error ? reject(error) : resolve(output));
    const child = execFile(COMMAND, ["hook", "openclaw", hook, ...FLAGS], options, done);
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

function outcome(error) {
  if (error instanceof SyntaxError) return "bad-reply";
  if (error?.killed) return "timeout";
  return error?.code === "ENOENT" ? "not-installed" : "failed";
}

function register(api) {
  // A throw would block the tool, so every fault of ours ends here.
  const safely = (work) => async (event, ctx) => {
    try {
      return await work(event, ctx);
    } catch (error) {
      const advice = (error?.code === "ENOENT" && IF_MISSING) || "Check with `nudges doctor`.";
      const warning = `nudges: rules are not being applied (${outcome(error)}). ${advice}`;
      if (!shared.warned) api.logger?.warn?.(warning);
      shared.warned = true;
    }
  };

  async function ask(hook, { messages, ...event }, ctx) {
    const deadline = Date.now() + PATIENCE_MS;
    const own = session(ctx.sessionKey);
    own.id = ctx.sessionId ?? own.id;
    own.workspace = ctx.workspaceDir ?? own.workspace;
    await own.pending;
    const added = { config: api.pluginConfig, workspace: own.workspace, parent: own.parent };
    const output = await run(hook, { event, ctx, ...added }, deadline);
    const reply = output ? JSON.parse(output) : undefined;
    if (reply?.unjudged) throw new Error();
    return reply;
  }

  // OpenClaw's own session_start comes only under a gateway, and cannot give the model anything.
  async function onPrompt(event, ctx) {
    const own = session(ctx.sessionKey);
    own.refusal = undefined;
    if (own.opened !== ctx.sessionId) {
      own.opened = ctx.sessionId;
      own.opening = await ask("session_start", { resumedFrom: event.messages?.length && ctx.sessionId }, ctx);
    }
    const reply = await ask("before_prompt_build", event, ctx);
    if (!reply?.outcome) return { ...own.opening, ...reply };
    own.refusal = reply;
  }

  // OpenClaw does not wait for this hook, so the session's next one does.
  function afterTool(event, ctx) {
    session(ctx.sessionKey).pending = safely(() => ask("after_tool_call", event, ctx))();
  }

  function onSpawned(_event, ctx) {
    const requester = session(ctx.requesterSessionKey);
    session(ctx.childSessionKey).parent = requester.parent ?? requester.id;
  }

  const forward = (hook) => safely((event, ctx) => ask(hook, event, ctx));
  for (const hook of PLAIN_HOOKS) api.on(hook, forward(hook), WAIT);
  api.on("before_prompt_build", safely(onPrompt), WAIT);
  api.on("before_agent_run", safely((_event, ctx) => session(ctx.sessionKey).refusal));
  api.on("after_tool_call", safely(afterTool));
  api.on("subagent_spawned", safely(onSpawned));
  api.registerAgentToolResultMiddleware(forward("tool_result_middleware"), { runtimes: ["openclaw"] });
}

export default { id: "nudges", name: "nudges", register };
