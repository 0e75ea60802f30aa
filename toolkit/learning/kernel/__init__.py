"""The one compiled learning loop. It sees only arrays, and allocates nothing.

`loop` hears the data. `sampling`, `production` and `ranking` find the learner's output, `parsing`
chooses a parse, `updating` moves the values, and `judging` notes when they are first right.
`covering` and `screening` skip, exactly, the noise that could not matter. `arrays` is what they
all work on; `chance`, `compiling` and `references` are the machinery underneath.
"""
