"""The compiled learner. It sees only the arrays of `state`, and allocates nothing.

`loop` hears the data, and `survey` measures accuracy. Both call the `parts` that `assembly` plugs
in: `production` makes an output, by `ranking` or `weighing`; `parsing` and `updating` serve the
parser and the rule, and `guests` those of a user; `success` judges the grammar. `screening`
skips, exactly, the noise that could not matter, by `ranked_covers`, or by `weighted_covers` and
`weighted_draws`. `rng`, `compiling` and `references` are the machinery underneath.
"""
