"""Does some grammar generate these data? Which one, and if none, why not?"""
