"""The yardstick: a hook as one would write it in an afternoon, with its rules parsed on every call."""

import json
import re
import sys

command = json.load(sys.stdin)["tool_input"].get("command", "")
with open(sys.argv[1]) as file:
    rules = json.load(file)["rules"].values()
for rule in rules:
    pattern = rule.get("shell")
    if pattern and re.search(pattern["regex"] if isinstance(pattern, dict) else re.escape(pattern), command):
        print(json.dumps({"decision": "block", "reason": rule.get("block", "")}))
        break
