"""Who may ask, and for what."""

import hmac
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self
from urllib.parse import urlsplit

from flask import Request, Response

from unigraphy.errors import UserError

PASSWORD = "UNIGRAPHY_PASSWORD"
SHORTEST_PASSWORD = 8
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    is_read_only: bool = False
    names: frozenset[str] = frozenset({"localhost"})
    password: str | None = None

    @classmethod
    def of(cls, host: str, names: Sequence[str], public: bool, password: str | None) -> Self:
        address = _address(host)
        if (host == "localhost" or (address and address.is_loopback)) and not names and not public:
            return cls()
        if not public and len(password or "") < SHORTEST_PASSWORD:
            raise UserError(
                f"others could reach the page, so set a password of at least {SHORTEST_PASSWORD} letters in "
                f"{PASSWORD}, or declare the corpus --public."
            )
        own = socket.gethostname()
        known = frozenset(name.lower() for name in ("localhost", host, own, f"{own}.local", *names))
        return cls(True, known, None if public else password)

    def refusal(self, request: Request) -> Response | None:
        """Another site's page can make a browser ask here, under our name or under one that it controls."""
        name = urlsplit(f"//{request.host}").hostname or ""
        address = _address(name)
        if name not in self.names and not (address and (address.is_loopback or self.is_read_only)):
            return _plain("This page does not answer to that host name. Start it with --name.", 403)
        origin = request.headers.get("Origin")
        is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
        if is_foreign or (origin is not None and origin.partition("://")[2].lower() != request.host.lower()):
            return _plain("This page answers only to itself.", 403)
        given = (request.authorization and request.authorization.get("password")) or ""
        if self.password and not hmac.compare_digest(given.encode(), self.password.encode()):
            asking = _plain("The password is needed. / Se necesita la contraseña.", 401)
            asking.headers["WWW-Authenticate"] = 'Basic realm="unigraphy", charset="UTF-8"'
            return asking
        return None


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _plain(text: str, status: int) -> Response:
    return Response(text, status, mimetype="text/plain")
