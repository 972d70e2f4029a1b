"""Alembic's entry point. `lkb.storage.migrate` runs it with an open connection."""

from alembic import context

from lkb.storage.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
with context.begin_transaction():
    context.run_migrations()
