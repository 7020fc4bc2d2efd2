"""The subject's parent: `python supervisor.py MEMORY_BYTES COMMAND...`.

It sets the limits, and sees to it that nothing the subject started is left behind. Its input is a lifeline that the
suite holds: however the suite ends, even by SIGKILL, that closes and the subject is killed. The supervisor then ends as
the subject did. It runs as a script, and imports little, because every start of a subject waits for it.
"""

import _thread
import contextlib
import ctypes
import os
import resource
import signal
import sys
from typing import NoReturn

PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36


def main(memory_bytes: int, command: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Orphans become our children, so that even one in a session of its own can be found.
    _linux_option(PR_SET_CHILD_SUBREAPER, 1)
    if (subject := os.fork()) == 0:
        _become(command, memory_bytes)
    # Only the subject may hold the pipes, or the suite could not tell that it has closed them.
    os.closerange(3, 1 + max(map(int, os.listdir("/dev/fd"))))  # noqa: PTH208 (pathlib is slow to import)
    _thread.start_new_thread(_watch_lifeline, (subject,))
    while (ended := os.wait())[0] != subject:
        pass
    _kill_what_is_left(subject)
    if (status := os.waitstatus_to_exitcode(ended[1])) < 0:
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status)


def _become(command: list[str], memory_bytes: int) -> NoReturn:
    try:
        os.setsid()
        _linux_option(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        # The limit is on data and not on address space, which many runtimes reserve without using.
        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        limit = memory_bytes if ceiling == resource.RLIM_INFINITY else min(memory_bytes, ceiling)
        with contextlib.suppress(*([ValueError] if sys.platform == "darwin" else [])):  # macOS refuses a low limit.
            resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        os.execvp(command[0], command)
    except (OSError, ValueError) as error:
        print(f"cannot start {command[0]}: {error}", file=sys.stderr, flush=True)
    finally:
        os._exit(127)


def _watch_lifeline(subject: int) -> None:
    os.read(0, 1)
    with contextlib.suppress(ProcessLookupError):
        os.kill(subject, signal.SIGKILL)


def _kill_what_is_left(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                import psutil

                for orphan in psutil.Process().children(recursive=True):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        orphan.kill()


def _linux_option(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
