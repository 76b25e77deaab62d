"""Guards one folder, and corrects a word in what is written."""

import json
import os
import sys

call = json.load(sys.stdin)
given = call["tool_input"]
name = os.path.relpath(given["file_path"], os.environ["CLAUDE_PROJECT_DIR"])
reply = {"hookEventName": "PreToolUse"}
if name.startswith("locked/"):
    reason = f"PY_REFUSES {call['tool_name']} of {name}"
    reply |= {"permissionDecision": "deny", "permissionDecisionReason": reason}
elif "colour" in given.get("content", ""):
    reply["updatedInput"] = given | {"content": given["content"].replace("colour", "color")}
print(json.dumps({"hookSpecificOutput": reply}))
