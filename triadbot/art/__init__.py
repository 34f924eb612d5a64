"""Cards in, PNG bytes and alt text out. Every function here is safe to call from any thread.

A picture needs no words to be understood, and so no font for its language. Its words are in its alt text, in the
language being spoken, and in its message.
"""

from triadbot.art.chart import Series, chart_picture
from triadbot.art.drill import drill_picture, miss_picture
from triadbot.art.grids import face_down_picture, grid_picture
from triadbot.art.picture import Picture, sheet_picture
from triadbot.art.text import drawn_names
from triadbot.art.trios import Row, trios_picture
from triadbot.art.verdicts import Tone

__all__ = [
    "Picture",
    "Row",
    "Series",
    "Tone",
    "chart_picture",
    "drawn_names",
    "drill_picture",
    "face_down_picture",
    "grid_picture",
    "miss_picture",
    "sheet_picture",
    "trios_picture",
]
