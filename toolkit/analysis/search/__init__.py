"""The search for winning parses, on which both solving and typologies draw."""
