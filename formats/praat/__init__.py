"""The files of Praat, and the dialect of them that the Hidden Structure Suite uses."""
