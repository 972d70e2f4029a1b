"""How alike two words are, and the words most like one."""
