"""What this machine is called."""

import ctypes
import re
import socket
from functools import cache
from hashlib import blake2b


def machine() -> str:
    """Its short host name. A Mac's changes with the network, so there it is made from the hardware's id."""
    hardware = _hardware_id()
    return f"mac-{blake2b(hardware, digest_size=4).hexdigest()}" if hardware else host_name()


def host_name() -> str:
    return short_name(socket.gethostname())


def short_name(host: str) -> str:
    return re.sub(r"[^\w-]", "_", host.partition(".")[0].lower()) or "localhost"


@cache
def _hardware_id() -> bytes:
    """Only macOS has this call. Its second argument is how long to wait: 5 s and 0 ns."""
    ask, found = getattr(ctypes.CDLL(None), "gethostuuid", None), ctypes.create_string_buffer(16)
    return found.raw if ask and ask(found, (ctypes.c_long * 2)(5, 0)) == 0 else b""
