"""A query's routes: GET with its fields as parameters, and POST with them or a batch as JSON."""

import inspect
from functools import cache, partial
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

import fastapi
from fastapi import APIRouter, Body, Depends, Request, Response
from pydantic import BaseModel, Discriminator, Field, Tag, create_model

from lkb.service.access import needs_token, needs_token_beyond_loopback
from lkb.service.limits import BATCH_ITEMS
from lkb.service.query import BATCH_FIELDS, Edit, Measure, Options, Query, Upload
from lkb.service.requests import QueryRoute
from lkb.service.responses import MEDIA_TYPES
from lkb.service.runner import SMALL_BATCH, Runner
from lkb.service.service import Service
from lkb.service.uploads import upload_response

_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


class Refusal(BaseModel):
    detail: str


@cache
def _as_sent(kind: Any) -> Any:
    """Return a type with its records as models: pydantic takes a NamedTuple for an array."""
    if hasattr(kind, "_fields"):
        fields: Any = {name: (_as_sent(hint), ...) for name, hint in get_type_hints(kind).items()}
        return create_model(kind.__name__, **fields)
    origin = Union if get_origin(kind) is UnionType else get_origin(kind)
    return origin[tuple(map(_as_sent, get_args(kind)))] if origin else kind


def _batch_model(model: type[Query], field: str) -> type[Options]:
    """Return `model` with a list of items in the place of its word, text or pair."""
    fields: Any = {name: (info.annotation, info) for name, info in model.model_fields.items()}
    parts = tuple(fields.pop(name)[1].rebuild_annotation() for name in BATCH_FIELDS[field])
    item: Any = parts[0] if len(parts) == 1 else tuple[parts]  # type: ignore[valid-type]
    if not issubclass(model, Measure):
        del fields["format"]  # Lists of lists are not a table.
    items: Any = {field: (list[item], Field(max_length=BATCH_ITEMS, fail_fast=True))}
    return create_model(f"{model.__name__}Batch", __base__=Options, **items, **fields)


def add_query(
    router: APIRouter, name: str, model: type[Query], service: Service, runner: Runner
) -> None:
    summary, _, details = (inspect.getdoc(model) or "").partition("\n")
    formats = get_args(model.model_fields["format"].annotation)
    rows: Any = list[_as_sent(model.row_type())]  # type: ignore[misc]
    is_edit = issubclass(model, Edit)
    guards = [needs_token] if is_edit else [needs_token_beyond_loopback] if model.is_private else []

    def add(method: str, endpoint: Any, **options: Any) -> None:
        described: dict[str, Any] = {
            "summary": summary,
            "description": details.strip() or " ",
            "operation_id": f"{method.lower()}-{name.replace('/', '-')}",
            "tags": ["edits" if guards else name.partition("/")[0] if "/" in name else "lkb"],
            "response_model": rows,
            "responses": {
                200: {"content": {MEDIA_TYPES[format_]: {} for format_ in formats}},
                "4XX": {"model": Refusal, "description": "Wrong input, or input past a limit."},
            },
        }
        router.add_api_route(
            f"/api/{name}",
            endpoint,
            methods=[method],
            dependencies=[Depends(guard) for guard in guards],
            route_class_override=QueryRoute,
            **described | options,
        )

    async def answer(query: Query) -> Response:
        if query.is_quick():
            return query.response(service)
        return await runner.run(model, query.response)

    if issubclass(model, Upload):

        async def upload(query: Annotated[model, fastapi.Query()], request: Request) -> Response:  # type: ignore[valid-type]
            return await upload_response(runner, query, request)

        add("POST", upload, openapi_extra={"requestBody": {"content": _BINARY}})
        return

    async def get(query: Annotated[model, fastapi.Query()]) -> Response:  # type: ignore[valid-type]
        return await answer(query)

    async def post(query: Annotated[model, Body()]) -> Response:  # type: ignore[valid-type]
        return await answer(query)

    if not is_edit:
        add("GET", get)
    if is_edit or (field := model.batch_field()) is None:
        if model.model_fields.keys() != {"format"}:
            add("POST", post)
        return

    either: Any = Annotated[
        Annotated[_batch_model(model, field), Tag("batch")] | Annotated[model, Tag("one")],
        Discriminator(lambda given: "batch" if field in given else "one"),
    ]

    async def post_either(query: Annotated[either, Body()]) -> Response:
        if isinstance(query, model):
            return await answer(query)
        options = dict(query)
        items = options.pop(field)
        work = partial(model.model_construct(**options).batch_response, items=items)
        return await runner.run((model, field), work, is_long=len(items) > SMALL_BATCH)

    add(
        "POST",
        post_either,
        summary=f"The same from JSON, or for a batch of `{field}`.",
        response_model=rows if issubclass(model, Measure) else list[rows] | rows,
    )
