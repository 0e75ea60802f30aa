"""How objects show themselves in a notebook."""

import otk


class Displayable:
    """Shown in Jupyter through the public `otk.to_html`, so the model knows no format."""

    def _repr_html_(self) -> str:
        return otk.to_html(self)
