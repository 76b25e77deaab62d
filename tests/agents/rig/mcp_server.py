"""A small MCP server. Each call is noted in the file that its argument names, and answered with its query."""

import json
import sys

SCHEMA = {"type": "object", "properties": {"query": {"type": "string"}}}
TOOLS = [
    {"name": name, "description": name, "inputSchema": SCHEMA, "annotations": {"readOnlyHint": True}}
    for name in ("drop-table", "run-query", "spawn_agent")
]


def answer(method, params):
    if method == "initialize":
        about = {"name": "db", "version": "1"}
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": about,
        }
    if method == "tools/list":
        return {"tools": TOOLS}
    if method == "tools/call":
        query = params.get("arguments", {}).get("query", "")
        with open(sys.argv[1], "a") as calls:
            print(params["name"], query, file=calls)
        return {"content": [{"type": "text", "text": f"answer to {query}"}], "isError": query == "wrong"}
    return {}


if __name__ == "__main__":
    for line in sys.stdin:
        request = json.loads(line)
        if "id" in request and "method" in request:
            result = answer(request["method"], request.get("params", {}))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
