"""Messages to the lines of a log, and those lines back to a world."""
