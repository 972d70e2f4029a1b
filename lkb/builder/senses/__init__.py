"""Makes the table of senses from the other tables and the core lexicon."""

from sqlalchemy import Connection

from lkb.builder.core import Entries
from lkb.builder.senses.hierarchy import Parents
from lkb.builder.senses.induction import read_parameters
from lkb.builder.senses.inventory import Inventory
from lkb.builder.senses.rows import SenseRows
from lkb.storage import schema
from lkb.storage.writer import Draft, fill


def write_senses(connection: Connection, core: Entries) -> None:
    tables = Draft(connection)
    inventory = Inventory(tables, core, read_parameters())
    rows = SenseRows(inventory, Parents(inventory, tables).all(), tables)
    fill(connection, schema.sense, rows.all())
