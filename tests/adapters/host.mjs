// Stands in for OpenCode or OpenClaw: calls a bridge's hooks in turn, and prints all that came of it.
import { readFileSync } from "node:fs";

const { bridge, calls } = JSON.parse(readFileSync(0, "utf8"));
const plugin = await import(bridge);
const seen = { results: [], warnings: [], prompts: [] };
const warn = (console.error = (line) => seen.warnings.push(line));

let hooks = {};
if (plugin.default) {
  const api = { logger: { warn }, on() {}, registerAgentToolResultMiddleware() {} };
  plugin.default.register({ ...api, on: (name, hook) => (hooks[name] = hook) });
  // As OpenClaw does, take the middleware from a second copy of the module.
  const copy = await import(`${bridge}?again`);
  const registerAgentToolResultMiddleware = (hook) => (hooks.tool_result_middleware = hook);
  copy.default.register({ ...api, registerAgentToolResultMiddleware });
} else {
  const session = { get: async () => ({}), promptAsync: async (request) => seen.prompts.push(request) };
  hooks = await plugin.Nudges({ client: { session }, directory: process.cwd() });
}

for (const [name, ...given] of calls) {
  try {
    seen.results.push({ returned: (await hooks[name](...given)) ?? null, given });
  } catch (error) {
    seen.results.push({ thrown: error.message, given });
  }
}
console.log(JSON.stringify(seen));
