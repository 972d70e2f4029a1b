"""uvicorn's HTTP, taking `?word=cão` as curl sends it, and refusing endless headers."""

from urllib.parse import quote_from_bytes

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from lkb.service.limits import HEADER_BYTES

_ASCII = bytes(range(128))


class Protocol(HttpToolsProtocol):
    _between_requests = True
    _header_bytes: int | None = 0
    """How much of the current request's head has come. None once it is whole."""

    def data_received(self, data: bytes) -> None:
        if self._between_requests and not data.isascii():
            line, end, rest = data.partition(b"\n")
            data = quote_from_bytes(line, _ASCII).encode() + end + rest
        if self._header_bytes is not None:
            if self._header_bytes > HEADER_BYTES:
                self.send_400_response(f"The headers are over {HEADER_BYTES // 1024} kB.")
                return
            self._header_bytes += len(data)
        super().data_received(data)

    def on_message_begin(self) -> None:
        self._between_requests = False
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._between_requests, self._header_bytes = True, 0
        super().on_message_complete()
