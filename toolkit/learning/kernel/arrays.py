from otk.learning.kernel.state import Update  # noqa: F401
