"""The belief engine: events, audiences, rules, the world, the log and its views."""
