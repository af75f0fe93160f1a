"""From text to actions, and from questions to queries."""
