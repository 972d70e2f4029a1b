"""Who may edit, post, and read the user's edits."""

import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from lkb.service.settings import is_loopback

Bearer = Annotated[
    HTTPAuthorizationCredentials | None, Depends(HTTPBearer(scheme_name="token", auto_error=False))
]
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip", "via")


def _is_local(request: Request) -> bool:
    """Whether the server answers only on loopback, and nothing relayed the request to it."""
    hosts = request.app.state.service.settings.hosts
    # A test client, and one on a Unix socket, have no IP address.
    client = request.client.host if request.client else ""
    return (
        bool(hosts)
        and all(map(is_loopback, hosts))
        and (is_loopback(client) or not {".", ":"} & set(client))
        and not any(name in request.headers for name in _PROXY_HEADERS)
    )


async def needs_token(request: Request, given: Bearer) -> None:
    token = request.app.state.service.settings.token
    if (
        token
        and given
        and secrets.compare_digest(given.credentials.encode("latin-1"), token.encode())
    ):
        return
    remedy = "the server's token" if token else "a server that was started with --token"
    detail = f"edits need the header `Authorization: Bearer TOKEN`, with {remedy}"
    raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


async def needs_token_beyond_loopback(request: Request, given: Bearer) -> None:
    if not _is_local(request):
        await needs_token(request, given)
