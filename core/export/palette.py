"""Colours that tell things apart on a light and on a dark page."""

import colorsys

# Okabe and Ito's colour-blind-safe set with its yellow darkened, then five that differ from it in lightness too.
_SAFE = (
    *("#1f7fc4", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#6cc3f0", "#d6cc2e"),
    *("#7a52d1", "#a3214f", "#8c6d46", "#8fd9b6", "#f4a6a0"),
)


def distinct_colours(count: int) -> list[str]:
    """Colour-blind-safe while they last, and then spread around the colour wheel."""
    further = (colorsys.hsv_to_rgb(0.618 * at % 1, 0.55, 0.6 + 0.15 * (at % 3)) for at in range(count))
    return [*_SAFE, *("#" + bytes(round(255 * part) for part in rgb).hex() for rgb in further)][:count]
