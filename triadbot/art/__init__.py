"""Cards in, PNG bytes and alt text out. Every function here is pure, and safe to call from any thread."""

from triadbot.art.backs import face_down_picture
from triadbot.art.chart import Series, chart_picture
from triadbot.art.drill import drill_picture
from triadbot.art.grids import grid_picture
from triadbot.art.picture import Picture
from triadbot.art.tiles import warm_up
from triadbot.art.trios import Row, Tone, trios_picture

__all__ = [
    "Picture",
    "Row",
    "Series",
    "Tone",
    "chart_picture",
    "drill_picture",
    "face_down_picture",
    "grid_picture",
    "trios_picture",
    "warm_up",
]
