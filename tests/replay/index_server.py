"""An MCP server with one tool, `explore`, for the recorded sessions."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "index", "version": "1"},
    },
    "tools/list": {
        "tools": [
            {"name": "explore", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
        ]
    },
    "tools/call": {"content": [{"type": "text", "text": "explored"}]},
}

if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request:
            result = RESULTS.get(request["method"], {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
