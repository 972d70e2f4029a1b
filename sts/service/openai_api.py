"""`sts.embed` under OpenAI's API for embeddings, which most vector stores and frameworks speak."""

import base64
from functools import partial
from typing import Annotated, Any, Literal

import orjson
from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field, field_validator
from pydantic_core import PydanticCustomError

from lkb.errors import InputError
from lkb.service.limits import ONE_OR_MORE, Document
from lkb.service.requests import Handler, QueryRoute
from lkb.service.responses import JSON, as_http_error, json_response
from lkb.service.runner import SMALL_BATCH
from lkb.service.service import Service

MODEL = "lkb-pt"
MOST_INPUTS = 2048


class EmbeddingsRequest(BaseModel):
    input: Annotated[
        tuple[Document, ...],
        Field(min_length=1, max_length=MOST_INPUTS, fail_fast=True, description="Or one text."),
        ONE_OR_MORE,
    ]
    model: Annotated[str, Field(description="Any name: there is one model.")] = MODEL
    encoding_format: Literal["float", "base64"] | None = "float"
    dimensions: int | None = None

    @field_validator("input", mode="before")
    @classmethod
    def _refuse_token_ids(cls, given: Any) -> Any:
        first = given
        while isinstance(first, list) and first:
            first = first[0]
        if isinstance(first, int) and first is not given:
            raise PydanticCustomError(
                "token_ids",
                "send texts, not another model's token ids; "
                "in LangChain, set check_embedding_ctx_length=False",
            )
        return given


class Embedding(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str


class Usage(BaseModel):
    """Words and signs are counted."""

    prompt_tokens: int
    total_tokens: int


class Embeddings(BaseModel):
    object: Literal["list"]
    data: list[Embedding]
    model: str
    usage: Usage


class OpenAIRoute(QueryRoute):
    """Its errors have OpenAI's shape."""

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            try:
                return await handle(request)
            except Exception as error:
                told = as_http_error(error)
            status = 400 if told.status_code == 413 else told.status_code
            kind = "invalid_request_error" if status < 500 else "server_error"
            said = {"message": told.detail, "type": kind, "param": None, "code": None}
            return json_response({"error": said}, status, told.headers)

        return handler


def _respond(query: EmbeddingsRequest, _service: Service) -> Response:
    import sts
    from lkb.text.tokens import tokens

    try:
        vectors = sts.embed(query.input)
    except InputError as error:
        raise type(error)(str(error).replace("texts[", "input[", 1)) from None
    if query.dimensions not in (None, size := vectors.shape[1]):
        raise InputError(f"dimensions: this model's vectors have {size}")
    rows = list(vectors)
    if query.encoding_format == "base64":
        rows = [base64.b64encode(row.astype("<f4").tobytes()).decode() for row in rows]
    count = sum(len(tokens(text, signs=True)) for text in query.input)
    answer = {
        "object": "list",
        "data": [
            {"object": "embedding", "index": n, "embedding": row} for n, row in enumerate(rows)
        ],
        "model": MODEL,
        "usage": {"prompt_tokens": count, "total_tokens": count},
    }
    return Response(orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY), media_type=JSON)


async def embeddings(query: EmbeddingsRequest, request: Request) -> Response:
    """Give each text a unit vector."""
    is_long = len(query.input) > SMALL_BATCH
    return await request.app.state.runner.run(EmbeddingsRequest, partial(_respond, query), is_long)  # type: ignore[no-any-return]


async def models() -> dict[str, Any]:
    """List the one model."""
    return {
        "object": "list",
        "data": [{"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}],
    }


router = APIRouter(prefix="/v1", tags=["OpenAI"])
router.add_api_route("/models", models)
router.add_api_route(
    "/embeddings",
    embeddings,
    methods=["POST"],
    response_model=Embeddings,
    route_class_override=OpenAIRoute,
)
