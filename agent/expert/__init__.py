"""The expert mind: a player who tracks everyone, talks, and weighs each kick before making it."""
