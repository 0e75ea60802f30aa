"""Which languages can these constraints generate, and how are they related?"""
