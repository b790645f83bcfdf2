"""Refuses connections beyond loopback. It sees only Python's sockets: it stops accidents, and is no sandbox."""

from __future__ import annotations

import ipaddress
import os
import socket
import sys
from collections.abc import Callable
from typing import Any

_WITH_ADDRESS = frozenset({"socket.connect", "socket.sendto", "socket.sendmsg"})
_LOOKUPS = frozenset({"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"})
_WATCHED = _WITH_ADDRESS | _LOOKUPS


def guard_network(on_refusal: Callable[[str], None]) -> None:
    owner = os.getpid()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WATCHED and not is_local(host := _host(event, arguments)):
            if os.getpid() == owner:
                on_refusal(host)
            raise PermissionError(f"rfckit refused a connection to {host}")

    sys.addaudithook(hook)


def without_proxies(environment: dict[str, str]) -> dict[str, str]:
    """A proxy on loopback would carry a download past the guard."""
    return {name: value for name, value in environment.items() if not name.lower().endswith("_proxy")}


def is_local(host: str) -> bool:
    if host.lower().rstrip(".") in ("", "localhost", socket.gethostname().lower()):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _host(event: str, arguments: tuple[Any, ...]) -> str:
    address = arguments if event in _LOOKUPS else arguments[1]
    host = address[0] if isinstance(address, tuple) and address else ""  # a Unix socket's address is a path
    return host.decode(errors="replace") if isinstance(host, bytes) else host if isinstance(host, str) else ""
