"""Those who sit at the table: bots, language models and people."""
