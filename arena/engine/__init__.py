"""The compiled simulator: rcssserver 19's physics, referee and senses."""
