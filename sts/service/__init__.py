"""What sts adds to `lkb serve`: the routes under /api/sts and /v1, and its part of the web page."""

from pathlib import Path

from lkb.service.service import Service
from sts.service.openai_api import router
from sts.service.queries import QUERIES
from sts.service.registry import Indexes, Models


def extend(service: Service) -> None:
    models, indexes = service.shared(Models), service.shared(Indexes)
    service.queries |= QUERIES
    service.routers.append(router)
    service.offers |= {"models": list(models.places), "indexes": list(indexes.places)}
    service.page_parts["sts"] = Path(__file__).parent / "static"
    service.checks += [models.open_chosen, indexes.open_chosen]
    service.warm_ups += models.warm_up, indexes.warm_up
