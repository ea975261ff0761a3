"""The one HTTP client."""

import functools
import os
import time
from typing import Any, Self
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError

from topicwalk import __version__

__all__ = ["PASSING", "USER_AGENT", "HTTPError", "Patience", "Response", "reason", "request"]

USER_AGENT = f"topicwalk/{__version__}"
PASSING = (502, 503, 504)
Response = urllib3.BaseHTTPResponse

_CONNECT_SECONDS = 10
_PAUSE_SECONDS = 0.5
_ONE_TRY = urllib3.Retry(
    total=None,
    connect=0,
    read=0,
    other=0,
    redirect=10,
    respect_retry_after_header=False,
    raise_on_redirect=False,
)


class Patience(urllib3.Retry):
    """Retries that end some seconds after the first fault, and not after a number of tries."""

    seconds = deadline = 0.0

    @classmethod
    def lasting(cls, seconds: float) -> Self:
        retries = cls(
            total=None,
            status_forcelist=PASSING,
            raise_on_status=False,
            respect_retry_after_header=False,
        )
        retries.seconds = seconds
        return retries

    def new(self, **changes: Any) -> Self:
        retries = super().new(**changes)
        retries.seconds = self.seconds
        retries.deadline = self.deadline or time.monotonic() + self.seconds
        return retries

    def get_backoff_time(self) -> float:
        """Each try is a recursive call, so a long patience gets longer pauses."""
        return max(_PAUSE_SECONDS, min(self.seconds / 200, 1.05 ** len(self.history) / 2))

    def is_exhausted(self) -> bool:
        return time.monotonic() >= self.deadline


@functools.cache
def _pool(proxy: str, connections: int, process: int) -> urllib3.PoolManager:
    """All threads of a process share its connections, and a forked process opens its own."""
    size: dict[str, Any] = {"maxsize": connections or 4, "block": connections > 0}
    if not proxy:
        return urllib3.PoolManager(**size)
    url = urllib3.util.parse_url(proxy if "://" in proxy else f"http://{proxy}")
    login = urllib3.make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
    return urllib3.ProxyManager(url.url, proxy_headers=login, **size)


def request(
    method: str,
    url: str,
    *,
    timeout: float,
    headers: dict[str, str] | None = None,
    retries: urllib3.Retry = _ONE_TRY,
    connections: int = 0,
    direct: bool = False,
    **settings: Any,
) -> Response:
    """`connections` bounds those open to one server. `direct` passes over HTTP_PROXY and its kin.

    Other settings are urllib3's. Close a response whose content is not preloaded.
    """
    address = urllib3.util.parse_url(url)
    proxy = "" if direct else getproxies().get(address.scheme or "", "")
    if proxy and proxy_bypass(address.netloc or ""):
        proxy = ""
    return _pool(proxy, connections, os.getpid()).request(
        method,
        url,
        headers={"User-Agent": USER_AGENT, **(headers or {})},
        timeout=urllib3.Timeout(connect=min(timeout, _CONNECT_SECONDS), read=timeout),
        retries=retries,
        **settings,
    )


def reason(error: BaseException) -> str:
    """The first cause of a failed request, without urllib3's account of its pools."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, TimeoutError):
            return "timed out"
        if isinstance(cause, OSError) and cause.strerror:
            return cause.strerror
        cause = cause.__cause__ or cause.__context__
    return "the connection broke"
