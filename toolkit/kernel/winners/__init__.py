"""Finding a tableau's winners, by ranking or by weighing."""
