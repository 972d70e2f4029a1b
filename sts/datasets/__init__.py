"""Files of sentence pairs: any table that lkb.io.tables reads, and ASSIN's XML."""
