"""What the scripted model does.

A script is a list of turns, one per model request. A turn is a step, or a list of steps that the
model takes at once. When a script runs out, the model says "done".

`say` and `call` go on the wire as they are. Each agent translates the rest to its own tools.
Their paths are absolute, or relative to the project.
"""


def say(text, *, delay=0, tokens=10):
    """Answer with text after `delay` seconds, reporting `tokens` of context used."""
    return {"text": text, "delay": delay, "tokens": tokens}


def refuse():
    """Answer with an HTTP error that no agent retries, so that the turn dies."""
    return {**say(""), "status": 400}


def call(tool, arguments, *, delay=0, tokens=10, find=None):
    """Call a tool by the agent's own name. Codex also takes `namespace.name`, and a str as input.

    `find` maps a placeholder in the arguments to a regex, whose last match in the request fills
    it in. That is for values that the agent makes up, such as the name of a plan file.
    """
    return {"tool": tool, "input": arguments, "delay": delay, "tokens": tokens, "find": find or {}}


def shell(command, folder=None):
    """Run it in `folder`, through the tool's own argument for that where it has one."""
    return {"neutral": "shell", "command": command, **({"folder": folder} if folder else {})}


def write(path, content):
    """Make a new file. Copilot refuses to overwrite one."""
    return {"neutral": "write", "path": path, "content": content}


def edit(path, old, new):
    """Replace `old`, which has to be whole lines because Codex edits by patch."""
    return {"neutral": "edit", "path": path, "old": old, "new": new}


def read(path):
    return {"neutral": "read", "path": path}


def spawn(task):
    """Start a subagent, which plays the run's `subagent` script, and wait for it."""
    return {"neutral": "spawn", "task": task}


def mcp(server, tool, arguments):
    return {"neutral": "mcp", "server": server, "tool": tool, "arguments": arguments}


def search(pattern, path=".", glob=None, lines=True):
    """With the agent's own tool. Without `lines`, only the names of the files are asked for."""
    return {"neutral": "search", "pattern": pattern, "path": path, "glob": glob, "lines": lines}
