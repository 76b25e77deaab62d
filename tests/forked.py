"""Runs the `nudges` command in a process that is forked from one which has done the imports already.

Most of a command's time goes into starting Python, and the tests run thousands. The process is a real one,
with its own environment, folder and streams. Git's hooks, the agents and `Scratch.run` start it afresh.
"""

import functools
import importlib
import json
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

LANG = "C.UTF-8"
NOT_FOR_LINUX = ("nudges.system.windows",)


def can_run(env):
    """Python reads these variables as it starts, so a fork would not follow them."""
    return env.get("LANG") == LANG and not any(name.startswith(("PYTHON", "LC_")) for name in env)


def run(argv, stdin, cwd, env, timeout):
    """As `subprocess.run` with its output captured, in bytes."""
    (output, their_output), (errors, their_errors), (status, their_status) = os.pipe(), os.pipe(), os.pipe()
    request = json.dumps({"argv": argv, "cwd": str(cwd), "env": env, "timeout": timeout})
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as asked:
        for file, data in ((given, stdin), (asked, request.encode())):
            file.write(data)
            file.seek(0)
        theirs = [their_output, their_errors, their_status]
        socket.send_fds(_server(), [b"x"], [asked.fileno(), given.fileno(), *theirs])
    for descriptor in theirs:
        os.close(descriptor)
    with ThreadPoolExecutor(1) as pool:
        said = pool.submit(_read, errors)
        printed = _read(output)
    return subprocess.CompletedProcess(argv, int(_read(status)), printed, said.result())


def _read(descriptor):
    with open(descriptor, "rb") as file:
        return file.read()


@functools.cache
def _server():
    """It ends when this process does, since its input then closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        actions = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), 0)]
        os.posix_spawn(sys.executable, [sys.executable, "-P", __file__], {"LANG": LANG}, file_actions=actions)
    return ours


def _serve():
    import nudges

    for module in pkgutil.walk_packages(nudges.__path__, "nudges."):
        if module.name not in NOT_FOR_LINUX:
            importlib.import_module(module.name)
    requests = socket.socket(fileno=os.dup(0))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while descriptors := socket.recv_fds(requests, 1, 5)[1]:
        if os.fork() == 0:
            requests.close()
            _supervise(*descriptors)
        for descriptor in descriptors:
            os.close(descriptor)


def _supervise(asked, stdin, stdout, stderr, status):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if (process := os.fork()) == 0:
        os.close(status)
        for number, descriptor in enumerate((stdin, stdout, stderr)):
            os.dup2(descriptor, number)
            os.close(descriptor)
        os._exit(_command(**json.loads(_read(asked))))
    os.write(status, b"%d" % os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]))
    os._exit(0)


def _command(argv, cwd, env, timeout):
    from nudges.__main__ import main

    signal.alarm(timeout)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    time.tzset()
    sys.argv = argv
    sys.stdin = open(0, closefd=False, errors=sys.stdin.errors)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False, errors=sys.stdout.errors)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, closefd=False, errors=sys.stderr.errors)  # noqa: SIM115
    status = 0
    try:
        main()
    except SystemExit as error:
        status = error.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    return status


if __name__ == "__main__":
    _serve()
