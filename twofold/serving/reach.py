"""Who can reach the site, which follows from the address that it listens on."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address

import ifaddr
from django.conf import settings

from twofold.serving import environment

# Containers, virtual machines and VPNs have addresses too, but phones in the room cannot open them.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|vir|vm|vbox|lx|cni|podman|u?tun|tap|wg|tail|zt)|virtual", re.I
)


@dataclass(frozen=True)
class Reach:
    port: int
    # The address of this computer that its own browser can open.
    here: str
    loopback: bool
    # What other computers can call this one, the likeliest first.
    addresses: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    def origin(self, host: str) -> str:
        return f"http://{host}:{self.port}"

    def apply(self) -> None:
        """Called in every process that serves."""
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, self.here, *self.addresses, *self.names]
        if self.addresses and not settings.PUBLIC_ORIGIN:
            settings.PUBLIC_ORIGIN = self.origin(self.addresses[0])
            settings.THIS_COMPUTER_ONLY = False
        if not self.loopback:
            settings.OPEN_SIGNUP = environment.open_signup(default=False)


def network_addresses() -> tuple[str, ...]:
    ranked = []
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                virtual, home = bool(_VIRTUAL.search(adapter.nice_name)), str(address).startswith("192.168.")
                ranked.append((virtual, not home, not address.is_private, str(address)))
    return tuple(rank[-1] for rank in sorted(ranked))


def reach_of(host: str, bound: str, port: int) -> Reach:
    """`host` is what was asked for, perhaps a name, and `bound` the address that it came to."""
    address = ip_address(bound)
    here = f"[{bound}]" if address.version == 6 else bound
    if address.is_loopback:
        return Reach(port, here, loopback=True, names=(host,))
    computer = socket.gethostname().partition(".")[0]
    names = (host, computer, f"{computer}.local")
    if address.is_unspecified:
        return Reach(port, "127.0.0.1", loopback=False, addresses=network_addresses(), names=names)
    return Reach(port, here, loopback=False, addresses=(here,), names=names)
