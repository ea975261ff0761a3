"""Who may use the gateway, and whose jobs they see."""

import hashlib
import ipaddress
import re
from base64 import b64decode
from contextlib import suppress

from aiohttp import web

from topicwalk.errors import OptionsError
from topicwalk_services.gateway.problems import RefusalError
from topicwalk_services.settings import Settings

_NO_KEY_OWNER = "local"
_HOST = re.compile(r"(?:\[(.*)\]|([^:]*))(?::\d*)?")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _owner_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]


class Access:
    def __init__(self, settings: Settings) -> None:
        if not settings.api_keys and not is_loopback(settings.host):
            raise OptionsError(
                f"listening on {settings.host or 'every address'} needs a key: set "
                "TOPICWALK_API_KEYS (`openssl rand -hex 24` makes one), or use --host 127.0.0.1"
            )
        self._owners = set(map(_owner_of, settings.api_keys))
        self._good_host: str | None = None

    def owner(self, request: web.Request) -> str:
        """Keys are compared by their hashes, so the time taken says nothing about them."""
        if not self._owners:
            self._check_origin(request)
            return _NO_KEY_OWNER
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "basic":  # For a client that can only be given an address.
            with suppress(ValueError):
                scheme, key = "bearer", b64decode(key).decode().partition(":")[2]
        owner = _owner_of(key.strip())
        if scheme.lower() != "bearer" or owner not in self._owners:
            cause = "that API key is not known" if key else "this gateway needs an API key"
            raise RefusalError(401, f"{cause}: send `Authorization: Bearer KEY`")
        return owner

    def _check_origin(self, request: web.Request) -> None:
        """Browsers let any page reach loopback, directly or under a name that it controls."""
        host = request.headers.get("Host", "localhost")
        if host != self._good_host:
            name = _HOST.fullmatch(host)
            if not name or not is_loopback(name[1] or name[2] or ""):
                raise RefusalError(
                    403, "without TOPICWALK_API_KEYS, only localhost or 127.0.0.1 can be the Host"
                )
            self._good_host = host
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign or request.headers.get("Origin") not in (None, f"http://{host}"):
            raise RefusalError(403, "pages of other origins cannot use this gateway")
