"""`KnowledgeBase`: the public methods, which check arguments and hand the work on."""
