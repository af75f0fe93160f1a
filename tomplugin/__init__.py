"""A theory of mind for LangGraph and LangChain agents."""
