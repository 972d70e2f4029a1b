"""Alembic's entry point. `lkb.storage.migrate` runs it with an open connection."""

from alembic import context

from lkb.storage.schema import metadata
from lkb.storage.writer import lacks_senses

connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
    # Senses follow from the other tables. Today's code makes them, so it needs today's schema.
    if lacks_senses(connection):
        from lkb.builder.senses import write_senses

        write_senses(connection, {})
