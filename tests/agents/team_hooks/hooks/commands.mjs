// Asks, corrects and advises before a command, and changes what it has printed.
import { readFileSync } from "node:fs";

const { hook_event_name, tool_input, tool_response } = JSON.parse(readFileSync(0, "utf8"));
const say = (fields) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: hook_event_name, ...fields } }));

if (hook_event_name === "PostToolUse") {
  const stdout = tool_response.stdout.replace(/card \d+/, "NODE_HIDES the card");
  if (stdout !== tool_response.stdout) say({ updatedToolOutput: { ...tool_response, stdout } });
} else if (tool_input.command.includes("doubtful")) {
  say({ permissionDecision: "ask", permissionDecisionReason: "NODE_ASKS" });
} else if (tool_input.command.includes("old-name")) {
  say({ updatedInput: { ...tool_input, command: tool_input.command.replace("old-name", "new-name") } });
} else if (tool_input.command.includes("advised")) {
  say({ additionalContext: "NODE_ADVISES" });
}
