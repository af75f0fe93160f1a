"""A game of Avalon. Run it with `{}` for five belief bots, or `{"people": ["Ana"]}` to join in."""

from tomplugin.avalon import game_graph

graph = game_graph()
