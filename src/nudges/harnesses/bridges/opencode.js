// Connects OpenCode to nudges. `nudges init --opencode` writes this file; the rules are in nudges.yaml.
import { execFile } from "node:child_process";

const COMMAND = "nudges";
const FLAGS = [];

const PATIENCE_MS = 30_000;
const EVENTS = ["session.created", "session.idle", "session.compacted", "permission.asked"];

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
  const interrupted = new Set();
  let warned = false;

  async function toast(message) {
    try {
      await client.tui.showToast({ body: { message, variant: "warning" } });
    } catch {
      // There is no terminal interface.
    }
  }

  // A throw would deny the tool, so every fault of ours ends here.
  async function safely(work) {
    try {
      return (await work()) ?? {};
    } catch (error) {
      if (warned) return {};
      warned = true;
      const warning = `nudges: rules are not being applied (${outcome(error)}). Check with \`nudges doctor\`.`;
      console.error(warning);
      toast(warning);
      return {};
    }
  }

  async function ask(hook, session, payload) {
    const output = await run(hook, { ...payload, directory, parent: parents.get(session) }, directory);
    const reply = JSON.parse(output || "{}") ?? {};
    if (reply.note) toast(reply.note);
    return reply;
  }

  async function onEvent(event) {
    const { sessionID: id, info } = event.properties ?? {};
    if (event.type === "session.error") interrupted.add(id);
    if (!EVENTS.includes(event.type)) return;
    if (info?.parentID) parents.set(id, parents.get(info.parentID) ?? info.parentID);
    // A turn that the person has cut short, or that broke, is not to be continued.
    if (event.type === "session.idle" && interrupted.has(id)) return;
    const reply = safely(() => ask(event.type, id, { event }));
    if (event.type === "session.created") openings.set(id, reply);
    const { refusal } = await reply;
    if (!refusal) return;
    await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: refusal }] } });
  }

  async function onPrompt(input, output) {
    const { sessionID } = input;
    interrupted.delete(sessionID);
    const opening = await openings.get(sessionID);
    openings.delete(sessionID);
    const reply = await ask("chat.message", sessionID, { input, output });
    const text = [opening?.context, reply.context].filter(Boolean).join("\n\n");
    if (!text) return;
    // Parts are ordered by their ids.
    const id = `${output.parts.at(-1).id}n`;
    output.parts.push({ id, sessionID, messageID: output.message.id, type: "text", text, synthetic: true });
  }

  async function beforeTool(input, output) {
    const reply = await ask("tool.execute.before", input.sessionID, { input, output });
    Object.assign(output.args, reply.args); // A new object would be ignored.
    return reply;
  }

  async function afterTool(input, output) {
    const { context } = await ask("tool.execute.after", input.sessionID, { input, output });
    if (!context) return;
    if (Array.isArray(output.content)) output.content.push({ type: "text", text: context }); // From MCP.
    else output.output += `\n\n${context}`;
  }

  return {
    event: ({ event }) => safely(() => onEvent(event)),
    "chat.message": (input, output) => safely(() => onPrompt(input, output)),
    "tool.execute.after": (input, output) => safely(() => afterTool(input, output)),
    "tool.execute.before": async (input, output) => {
      const { refusal } = await safely(() => beforeTool(input, output));
      if (refusal) throw new Error(refusal);
    },
  };
};
