"""A view to a prompt: its messages, its belief notes and the audience of the reply."""
