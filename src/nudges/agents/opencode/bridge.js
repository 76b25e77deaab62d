// Connects OpenCode to nudges. `nudges init --opencode` writes this file; the rules are in nudges.yaml.
import { execFile } from "node:child_process";

const COMMAND = "nudges";
const FLAGS = [];
const IF_MISSING = "";

const PATIENCE_MS = 600_000; // A rule may run the tests.
const EVENTS = ["session.created", "session.idle", "session.compacted", "session.error", "permission.asked"];
const COMPACTING = "experimental.session.compacting";
const HEADLESS = process.argv.some((word) => word === "run" || word === "serve");

function run(hook, payload, cwd) {
  return new Promise((resolve, reject) => {
    const options = { cwd, timeout: PATIENCE_MS, killSignal: "SIGKILL", maxBuffer: Infinity };
    const done = (error, output) => (error ? reject(error) : resolve(output));
    const child = execFile(COMMAND, ["hook", "opencode", hook, ...FLAGS], options, done);
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

function outcome(error) {
  if (error instanceof SyntaxError) return "bad-reply";
  if (error?.killed) return "timeout";
  return error?.code === "ENOENT" ? "not-installed" : "failed";
}

export const Nudges = async ({ client, directory }) => {
  const parents = new Map(); // A subagent's session, to the one that the person talks to.
  const openings = new Map(); // A new session, to the reply that waits for its first prompt.
  const lastPrompts = new Map();
  const continued = new Set();
  const interrupted = new Set(); // Turns that broke or that the person cut short: never continued.
  let warned = false;

  async function toast(message) {
    try {
      await client.tui.showToast({ body: { message, variant: "warning" } });
    } catch {
      // There is no terminal interface.
    }
  }

  function warn(message) {
    console.error(message);
    toast(message);
  }

  function adopt(id, info) {
    if (info?.parentID) parents.set(id, parents.get(info.parentID) ?? info.parentID);
  }

  // A throw would deny the tool, so every fault of ours ends here.
  async function safely(work) {
    try {
      return (await work()) ?? {};
    } catch (error) {
      if (warned) return {};
      warned = true;
      const advice = (error?.code === "ENOENT" && IF_MISSING) || "Check with `nudges doctor`.";
      warn(`nudges: rules are not being applied (${outcome(error)}). ${advice}`);
      return {};
    }
  }

  // The idle event does not say it. If it cannot be had, the other rules still have to be applied.
  async function lastMessage(id) {
    try {
      const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } });
      const texts = data.at(-1).parts.filter((part) => part.type === "text");
      return texts.map((part) => part.text).join("\n");
    } catch {
      return undefined;
    }
  }

  async function ask(hook, session, payload) {
    const added = { directory, parent: parents.get(session) };
    if (hook === "session.idle") {
      added.continued = continued.delete(session);
      added.message = await lastMessage(session);
    }
    const output = await run(hook, { ...payload, ...added }, directory);
    const reply = JSON.parse(output || "{}") ?? {};
    if (reply.note) toast(reply.note);
    return reply;
  }

  // Without its agent, a session in plan mode would go on with every permission.
  function continuation(id, text) {
    continued.add(id);
    const { agent, model } = lastPrompts.get(id) ?? {};
    return { path: { id }, body: { agent, model, parts: [{ type: "text", text }] } };
  }

  async function onEvent(event) {
    const { sessionID: id, info } = event.properties ?? {};
    if (event.type === "session.error") interrupted.add(id);
    if (!EVENTS.includes(event.type)) return;
    adopt(id, info);
    if (event.type === "session.idle" && (interrupted.has(id) || parents.has(id))) return;
    const reply = safely(() => ask(event.type, id, { event }));
    if (event.type === "session.created") openings.set(id, reply);
    const { refusal } = await reply;
    if (refusal) await client.session.promptAsync(continuation(id, refusal));
  }

  // Nothing waits for a subagent's own idle event, so its stop is judged before its report is handed over.
  async function finishSubagent(id, output) {
    const event = { type: "session.idle", properties: { sessionID: id } };
    while (!interrupted.has(id)) {
      const { refusal } = await ask(event.type, id, { event });
      if (!refusal) return;
      const { data } = await client.session.prompt(continuation(id, refusal));
      output.output += `\n\n${data.parts.findLast((part) => part.type === "text")?.text ?? ""}`;
    }
  }

  async function onPrompt(input, output) {
    const { sessionID } = input;
    interrupted.delete(sessionID);
    const resumed = !lastPrompts.has(sessionID) && !openings.has(sessionID);
    if (resumed) adopt(sessionID, (await client.session.get({ path: { id: sessionID } })).data);
    lastPrompts.set(sessionID, output.message);
    const reply = await ask("chat.message", sessionID, { input, output, headless: HEADLESS });
    if (reply.refusal) {
      warn(reply.refusal); // OpenCode itself shows only "Unexpected server error".
      return reply;
    }
    const opening = await openings.get(sessionID);
    openings.delete(sessionID);
    const text = [opening?.context, reply.context].filter(Boolean).join("\n\n");
    if (!text) return;
    // Parts are ordered by their ids.
    const id = `${output.parts.at(-1).id}n`;
    output.parts.push({ id, sessionID, messageID: output.message.id, type: "text", text, synthetic: true });
  }

  async function beforeTool(input, output) {
    const reply = await ask("tool.execute.before", input.sessionID, { input, output });
    if (reply.args) {
      for (const name of Object.keys(output.args)) delete output.args[name];
      Object.assign(output.args, reply.args); // A new object would be ignored.
    }
    return reply;
  }

  async function afterTool(input, output) {
    const { sessionId: child, background } = output.metadata ?? {};
    if (parents.has(child) && !background) await finishSubagent(child, output);
    const { context, result } = await ask("tool.execute.after", input.sessionID, { input, output });
    Object.assign(output, result);
    if (!context) return;
    if (Array.isArray(output.content)) output.content.push({ type: "text", text: context }); // From MCP.
    else output.output += `\n\n${context}`;
  }

  // OpenCode ends all of its sessions at once, when it exits.
  async function onExit() {
    const own = [...lastPrompts.keys()].filter((id) => !parents.has(id));
    await Promise.all(own.map((sessionID) => ask("dispose", sessionID, { input: { sessionID } })));
  }

  const refusing = (hook) => async (input, output) => {
    const { refusal } = await safely(() => hook(input, output));
    if (refusal) throw new Error(refusal);
  };

  return {
    event: ({ event }) => safely(() => onEvent(event)),
    "chat.message": refusing(onPrompt),
    "tool.execute.before": refusing(beforeTool),
    "tool.execute.after": (input, output) => safely(() => afterTool(input, output)),
    [COMPACTING]: (input) => safely(() => ask(COMPACTING, input.sessionID, { input })),
    dispose: () => safely(onExit),
  };
};
