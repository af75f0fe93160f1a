"""From the public record of a game to a distribution over its hidden roles."""
