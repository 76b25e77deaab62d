"""Objects to a file after an edit, and holds the first stop."""

import json
import sys
from pathlib import Path

event = json.load(sys.stdin)
if event["hook_event_name"] == "Stop":
    if not event["stop_hook_active"]:
        print(json.dumps({"decision": "block", "reason": "PY_HOLDS"}))
elif event["hook_event_name"] == "PostToolUseFailure":
    said = f"PY_SAW {event['error'].splitlines()[0]}"
    print(
        json.dumps({"hookSpecificOutput": {"hookEventName": "PostToolUseFailure", "additionalContext": said}})
    )
elif "TODO" in (path := Path(event["tool_input"]["file_path"])).read_text():
    print(f"PY_OBJECTS to {event['tool_name']} of {path.name}", file=sys.stderr)
    sys.exit(2)
