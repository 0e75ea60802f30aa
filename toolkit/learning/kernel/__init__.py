"""The one compiled learning loop. It sees only arrays, and allocates nothing.

`loop` draws data, `production` picks winners, `parsing` picks parses, `updating` moves values,
and `screening` skips, exactly, the noise that could not matter. `arrays` is what they work on.
"""
