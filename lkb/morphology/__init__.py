"""Words as people write them: spellings, inflections and our own word lists."""
