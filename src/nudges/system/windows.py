"""Windows. `posix` and `posix_programs` explain the functions."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from ctypes import wintypes
from typing import IO, Any
from zlib import crc32

from nudges.system import NO_WINDOW, find_program, fs

# A batch file's arguments are read by cmd.exe, where no quoting keeps these from being code.
READ_BY_CMD = '&|<>^%!"\r\n'
MAY_JOIN_A_JOB = 0x0101
TIMED_OUT = 0x102
EXTENDED_LIMITS, ENDS_WHEN_CLOSED = 9, 0x2000
LONGEST_WAIT = 86400.0  # Seconds. Windows cannot be asked to wait for any length of time.


def run(
    argv: Sequence[str], given: bytes, cwd: str, timeout: float, env: Mapping[str, str], kept: tuple[int, int]
) -> tuple[int | None, bytes, bytes]:
    """Its streams are files, since Windows cannot wait for a pipe and a deadline at once."""
    program = find_program(argv[0], cwd)
    if program.lower().endswith((".cmd", ".bat")) and any(one in "".join(argv[1:]) for one in READ_BY_CMD):
        raise ValueError("it is a batch file, which would take an argument for code")
    with (
        tempfile.TemporaryFile() as stdin,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as errors,
    ):
        stdin.write(given)
        stdin.seek(0)
        process = subprocess.Popen(
            [os.path.normpath(program), *argv[1:]],
            stdin=stdin,
            stdout=out,
            stderr=errors,
            cwd=cwd,
            env=env,
            creationflags=NO_WINDOW,
        )
        return _wait(process, timeout), _ends(out, *kept), _ends(errors, *kept)


def shell() -> str:
    """That of Git for Windows, which puts only git.exe on PATH."""
    git = find_program("git")
    above = [fs.normpath(fs.join(git, "../" * levels, "bin")) for levels in (2, 3)] if git else []
    return find_program("sh", folders=[*above, *os.get_exec_path()])


def lock(folder: str, seconds: float) -> Callable[[], None] | None:
    name = f"nudges-{crc32(os.fsencode(fs.realpath(folder).lower())):x}"
    mutex = _kernel("CreateMutexW", None, False, name)
    waited = _kernel("WaitForSingleObject", mutex, int(1000 * max(0, min(seconds, LONGEST_WAIT))))
    if (waited.value or 0) & 0xFFFFFFFF == TIMED_OUT:
        _kernel("CloseHandle", mutex)
        return None

    def release() -> None:
        _kernel("ReleaseMutex", mutex)
        _kernel("CloseHandle", mutex)

    return release


def copy_access(old: str, new: str) -> None:
    """A file inherits that from its folder."""


def resident_bytes() -> int:
    counters = (ctypes.c_size_t * 10)()  # PROCESS_MEMORY_COUNTERS, which begins with two fields of 32 bits.
    _kernel("K32GetProcessMemoryInfo", _kernel("GetCurrentProcess"), counters, ctypes.sizeof(counters))
    return int(counters[8 // ctypes.sizeof(ctypes.c_size_t) + 1])


def _wait(process: subprocess.Popen[bytes], timeout: float) -> int | None:
    """It is put into a job, which its children join too, and which Windows ends if this process dies."""
    job, handle = (
        _kernel("CreateJobObjectW", None, None),
        _kernel("OpenProcess", MAY_JOIN_A_JOB, False, process.pid),
    )
    _limit(job, ENDS_WHEN_CLOSED)
    _kernel("AssignProcessToJobObject", job, handle)
    try:
        return process.wait(min(timeout, LONGEST_WAIT))
    except subprocess.TimeoutExpired:
        return None
    finally:
        if process.returncode is None:
            _kernel("TerminateJobObject", job, 1)
            process.kill()
            process.wait()
        _limit(job, 0)  # A child that it has left in the background goes on.
        _kernel("CloseHandle", handle)
        _kernel("CloseHandle", job)


def _limit(job: wintypes.HANDLE, flags: int) -> None:
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two fields of 64 bits.
    limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(ctypes.c_size_t) == 8 else 28))(0, 0, 0, 0, flags)
    _kernel("SetInformationJobObject", job, EXTENDED_LIMITS, limits, ctypes.sizeof(limits))


def _ends(file: IO[bytes], of_start: int, of_end: int) -> bytes:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    start = file.read(min(size, of_start))
    file.seek(max(len(start), size - of_end))
    return (start + file.read(of_end)).replace(b"\r\n", b"\n")


def _kernel(name: str, *arguments: Any) -> wintypes.HANDLE:
    """Call a function of Windows. Its result is given as a handle, which any of them fits in."""
    function = getattr(ctypes.windll.kernel32, name)  # type: ignore[attr-defined]
    function.restype = wintypes.HANDLE
    return wintypes.HANDLE(function(*arguments))
