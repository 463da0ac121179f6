"""Asking the E-utilities politely: at their rate, with time-outs and a bounded number of tries."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import HTTPError, InvalidHeader, ReadTimeoutError
from urllib3.util import Retry

from evidenceqa import __version__
from evidenceqa.errors import EvidenceError, remedy
from evidenceqa.sources.pubmed.replies import BadReply, PubMedError, error_in

MOST_TRIES = 4
MOST_REPLY_BYTES = 200_000_000
LONGEST_WAIT = 30.0
# So that with no network the message comes within seconds.
_CONNECT_TIMEOUT = 3.05
_MOST_TRIES_IN_SILENCE = 2
_TIMEOUTS_IN_WHOLE_REPLY = 6
# A little under NCBI's 3 and 10 requests a second, since requests do not arrive as evenly as they leave.
_GAP, _GAP_WITH_KEY = 0.35, 0.11
_WAIT_STEP = 0.25
# NCBI's passing faults also come as 400.
_PASSING = frozenset({400, 408, 429, 500, 502, 503, 504})
_OFFLINE = f"This says nothing about the evidence. {remedy('offline')}"

Reply = TypeVar("Reply")
_log = logging.getLogger(__name__)
# The limit is on the user's address, so every connection of this process takes its turn here.
_turns: dict[str, float] = {}
_turns_lock = threading.Lock()


class _Failure(Exception):
    """One failed try. ``tries`` is how many its kind deserves, and ``wait`` is what the server asked for."""

    def __init__(self, reason: str, tries: int = MOST_TRIES, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.tries, self.wait = tries, wait


class Connection:
    def __init__(self, base_url: str, api_key: str, email: str, timeout: float) -> None:
        try:
            address = urlsplit(base_url)
            self.host = address.netloc.rpartition("@")[2]
            if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
                raise ValueError(base_url)
        except ValueError:
            raise EvidenceError("PubMed's base URL must be an address that starts with https://.") from None
        self.base_url = base_url.rstrip("/")
        self._identity = {"tool": "evidenceqa", "api_key": api_key, "email": email}
        self._timeout = timeout
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"evidenceqa/{__version__}"

    def ask(
        self,
        utility: str,
        values: Mapping[str, str],
        read: Callable[[str], Reply],
        waiting: Callable[[], object],
    ) -> Reply:
        """The reply as ``read`` makes it. ``waiting`` is called in every pause, and may raise to cancel."""
        tries = 0
        while True:
            self._take_turn(waiting)
            tries += 1
            try:
                return read(self._post(utility, values))
            except BadReply as reply:
                failure = _Failure(str(reply))
            except _Failure as error:
                failure = error
            _log.info("Try %d of %s failed: %s", tries, utility, failure)
            # Raised outside the handlers, so that it carries no request, and with it no key.
            if tries >= failure.tries:
                raise PubMedError(f"The search failed at PubMed ({self.host}): {failure}. {_OFFLINE}")
            _pause(max(failure.wait, 0.5 * 2 ** (tries - 1)), waiting)

    def _take_turn(self, waiting: Callable[[], object]) -> None:
        with _turns_lock:
            now = time.monotonic()
            turn = max(now, _turns.get(self.host, now))
            _turns[self.host] = turn + (_GAP_WITH_KEY if self._identity["api_key"] else _GAP)
        _pause(turn - now, waiting)

    def _post(self, utility: str, values: Mapping[str, str]) -> str:
        # Always POST: it takes a query of any length, and keeps the key out of every address that is logged.
        form = {"db": "pubmed", **values, **{name: value for name, value in self._identity.items() if value}}
        try:
            with self._session.post(
                f"{self.base_url}/{utility}.fcgi",
                data=form,
                timeout=(min(_CONNECT_TIMEOUT, self._timeout), self._timeout),
                allow_redirects=False,
                stream=True,
            ) as response:
                body = self._body(response)
        except (requests.ReadTimeout, ReadTimeoutError):
            raise _Failure(
                f"it did not answer in {self._timeout:g} seconds", _MOST_TRIES_IN_SILENCE
            ) from None
        except requests.exceptions.SSLError:
            reason = f"its certificate is not trusted; {remedy('certificate')}"
            raise _Failure(reason, tries=1) from None
        except requests.ConnectTimeout:
            raise _Failure("it cannot be reached; check the network", tries=1) from None
        except requests.RequestException:
            raise _Failure("it cannot be reached; check the network", _MOST_TRIES_IN_SILENCE) from None
        except HTTPError:
            raise _Failure("its reply broke off") from None
        if response.status_code != 200:
            raise _refusal(response, error_in(body))
        return body

    def _body(self, response: requests.Response) -> str:
        deadline = time.monotonic() + _TIMEOUTS_IN_WHOLE_REPLY * self._timeout
        body = bytearray()
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            body += chunk
            if len(body) > MOST_REPLY_BYTES or time.monotonic() > deadline:
                raise _Failure("its reply does not end", tries=1)
        text = body.decode(errors="replace")
        # NCBI repeats the key in some errors.
        key = self._identity["api_key"]
        return text.replace(key, "[key]") if key and (response.status_code != 200 or error_in(text)) else text


def _refusal(response: requests.Response, error: str) -> _Failure:
    status = response.status_code
    reason = f"it answered HTTP {status}" + (f", “{error}”" if error else "")
    try:
        wait = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        wait = 0
    if "key invalid" in error.lower():
        return _Failure(f"{reason}; {remedy('wrong_key')}", tries=1)
    if wait > LONGEST_WAIT:
        return _Failure(f"{reason}, and asks for a wait of {wait:.0f} seconds", tries=1)
    if status == 429:
        reason += f"; too many requests come from this network, and {remedy('key')}"
    return _Failure(reason, MOST_TRIES if status in _PASSING else 1, wait)


def _pause(seconds: float, waiting: Callable[[], object]) -> None:
    while seconds > 0:
        time.sleep(min(seconds, _WAIT_STEP))
        seconds -= _WAIT_STEP
        waiting()
