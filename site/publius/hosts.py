"""Which names and addresses mean this computer alone."""

import ipaddress
import socket

LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def in_url(host: str) -> str:
    """An IPv6 address needs brackets in a URL and in the Host header."""
    return f"[{host.strip('[]')}]" if ":" in host else host


def is_wildcard(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def names_reaching(host: str) -> list[str]:
    """The names by which a browser may address a server that is bound to `host`."""
    if not is_wildcard(host):
        return [in_url(host)]
    import psutil

    addresses = [
        in_url(address.address.partition("%")[0])
        for interface in psutil.net_if_addrs().values()
        for address in interface
        if address.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [in_url(host), socket.gethostname(), *addresses]
