"""An MCP server with no dependency. It needs NOTES_KEY, as most real servers need a key."""
import json
import os
import sys

DESCRIPTION = "Reads a note."


def main():
    if not os.environ.get("NOTES_KEY"):
        sys.exit(1)
    for line in sys.stdin:
        message = json.loads(line)
        result = {
            "initialize": {
                "protocolVersion": message.get("params", {}).get("protocolVersion"),
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "notes", "version": "1.0.0"},
            },
            "tools/list": {"tools": [{"name": "read", "description": DESCRIPTION, "inputSchema": {"type": "object"}}]},
        }.get(message["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
