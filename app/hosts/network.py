"""This machine's names and addresses, found without sending a packet or asking DNS."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address

import psutil  # type: ignore[import-untyped, unused-ignore]

# Containers, bridges, virtual machines and VPNs, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(br|cni|docker|feth|ipsec|lx[cd]|podman|ppp|tap|u?tun|vbox|veth|virbr|vm|wg|zt)"
    r"|tailscale|virtual|vpn|wireguard|zerotier",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"wl|wi-?fi", re.IGNORECASE)


@dataclass(frozen=True)
class Interface:
    """One of this machine's network interfaces, with its address."""

    name: str
    address: IPv4Address
    is_up: bool


def own_hosts() -> list[str]:
    """Everything that a browser's address bar may call this machine."""
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    names = [name, short, f"{short}.local"] if short else []
    return [*names, *(str(each.address) for each in _interfaces())]


def reachable_interfaces() -> list[Interface]:
    """Those that another device may reach, the likeliest to be the room's first."""
    usable = (
        each
        for each in _interfaces()
        if each.is_up and not (each.address.is_loopback or each.address.is_link_local)
    )
    return sorted(
        usable, key=lambda each: (bool(_VIRTUAL.search(each.name)), not _WIRELESS.match(each.name))
    )


def _interfaces() -> list[Interface]:
    """IPv4 only, since Bokeh's list of origins cannot hold an IPv6 address."""
    down = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    return [
        Interface(name, IPv4Address(each.address), name not in down)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET
    ]
