"""Where a writer puts its bytes."""

import io
from typing import Any, Protocol


class Sink(Protocol):
    def write(self, data: bytes, /) -> Any: ...


class Forward(io.RawIOBase):
    """A sink as a file that only goes forward, for libraries that want more than `write`."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._position = 0

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def write(self, data: Any) -> int:
        chunk = bytes(data)
        self._sink.write(chunk)
        self._position += len(chunk)
        return len(chunk)
