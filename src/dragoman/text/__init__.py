"""Words and numbers as they are written and as they are spoken."""
