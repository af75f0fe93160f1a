"""Planning tasks: a seeded suite, and scoring the planner or a model on it."""
