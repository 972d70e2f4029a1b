"""Which sources a database was built from, and the credit that they are owed."""

import json
from collections.abc import Sequence

from lkb.records import SourceInfo
from lkb.sources.catalogue import Source, catalogue
from lkb.sources.own import OWN_SOURCE
from lkb.storage.database import StoredSource


def _status(source: Source, built: dict[str, StoredSource]) -> str:
    if source.name in built:
        return "present"
    if source.through in built:
        return f"present through {source.through}"
    return "absent"


def describe_sources(stored: Sequence[StoredSource]) -> list[SourceInfo]:
    built = {source.name: source for source in stored}
    described = []
    for source in [*catalogue().values(), OWN_SOURCE]:
        read = built.get(source.name, StoredSource(0, source.name, 0, "{}", 0))
        described.append(
            SourceInfo(
                name=source.name,
                status=_status(source, built),
                relations=read.relations,
                rows_read=read.rows_read,
                skipped=json.loads(read.skipped),
                licence=source.licence,
                attribution=source.attribution,
            )
        )
    return described
