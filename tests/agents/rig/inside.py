"""The half of a run that lives inside the namespaces: job on stdin, result on stdout."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time

from . import AGENTS
from .server import ModelServer

# A service goes on working after its client has exited, and nothing says when it is done.
# So the run ends after this many seconds without a model request.
QUIET_AFTER_SCRIPT = 4
QUIET_WITHIN_SCRIPT = 40


def bring_up_loopback():
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    links = subprocess.run(["ip", "-o", "link", "show", "up"], check=True, capture_output=True, text=True)
    if len(links.stdout.splitlines()) != 1:
        sys.exit("refusing to start an agent: an interface other than loopback is up")


def start(argv, job, out, err):
    return subprocess.Popen(
        argv, cwd=job["cwd"], env=job["env"], stdin=subprocess.DEVNULL, stdout=out, stderr=err
    )


def wait_until(condition, deadline):
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def contents(file):
    # By name, because seeking would move the offset that the writer shares.
    with open(file.name, errors="replace") as reader:
        return reader.read()


def is_quiet(server):
    patience = QUIET_AFTER_SCRIPT if server.finished else QUIET_WITHIN_SCRIPT
    return time.monotonic() - server.last_active > patience


def play(job, server, out, err, log):
    deadline = time.monotonic() + job["timeout"]
    if service := job["service"]:
        process = start(service["argv"], job, log, log)
        wait_until(lambda: service["ready"] in contents(log) or process.poll() is not None, deadline)
        if service["ready"] not in contents(log):
            sys.exit(f"its service did not start:\n{contents(log)}")
    client = start(job["argv"], job, out, err)
    wait_until(lambda: client.poll() is not None, deadline)
    if service and client.returncode == 0:
        server.last_active = max(server.last_active, time.monotonic())
        if not wait_until(lambda: is_quiet(server), deadline):
            return None
    if job["linger"]:
        wait_until(lambda: os.path.exists(job["linger"]), time.monotonic() + QUIET_WITHIN_SCRIPT)
    return client.returncode


def main():
    job = json.load(sys.stdin)
    bring_up_loopback()
    server = ModelServer(job["scripts"], job["pages"], AGENTS[job["agent"]].thread_of)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    started = time.monotonic()
    # Files, not pipes: a child that outlives the agent must not hold the run open.
    scratch = tempfile.NamedTemporaryFile
    with scratch() as out, scratch() as err, scratch() as log:
        result = {
            "exit_code": play(job, server, out, err, log),
            "seconds": time.monotonic() - started,
            "stdout": contents(out),
            "stderr": contents(err),
            "service_log": contents(log),
            "requests": list(server.requests),
        }
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
