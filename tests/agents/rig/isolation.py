"""The only door through which an agent is started.

A job gets a network namespace with only loopback, a PID namespace so that nothing outlives it,
and no variable of the caller's environment. Needs Linux, `unshare` and `ip`.
"""

import json
import os
import shutil
import subprocess
import sys

from .pins import CHECKOUT
from .run import Run

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"


class RigError(Exception):
    """The rig itself could not do its work, as opposed to an agent that failed."""


def isolate(job):
    for needed, package in (("unshare", "util-linux"), ("ip", "iproute2")):
        if not shutil.which(needed, path=SYSTEM_PATH):
            raise RigError(f"the rig needs Linux and `{needed}`. Install {package}.")
    unshare = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"]
    if os.geteuid():
        unshare.append("--map-root-user")
    done = subprocess.run(
        [*unshare, sys.executable, "-B", "-m", f"{__package__}.inside"],
        cwd=CHECKOUT,
        env={"PATH": SYSTEM_PATH},
        input=json.dumps(job, default=os.fspath),
        capture_output=True,
        text=True,
        timeout=job["timeout"] + 30,
    )
    if done.returncode:
        raise RigError(f"the rig could not run {job['argv'][0]}: {done.stderr}")
    return Run(**json.loads(done.stdout))
