"""Files of sentence pairs: any table that lkb.tables reads, and ASSIN's XML."""
