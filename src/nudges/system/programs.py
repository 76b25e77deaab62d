"""Running a program by the system's own means. It is apart from `native`, since few hooks start one."""

import sys

if sys.platform == "win32":
    from nudges.system.windows import run
else:
    from nudges.system.posix_programs import run

__all__ = ["run"]
