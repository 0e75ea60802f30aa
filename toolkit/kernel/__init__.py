"""The compiled learner. It sees only the arrays of `state`, and allocates nothing.

`loop` hears the data, and `survey` measures accuracy. Both call the `parts` that `build` compiles
and plugs in: `production` makes an output from a tableau's `winners`; `parsing` and `updating`
serve the parser and the rule; `success` judges the grammar. `skipping` passes over the noise that
could not matter, and `layout` makes the arrays. `edl` is Expectation Driven Learning.
"""
