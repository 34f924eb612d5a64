"""Turns a host's picture into a stencil, which is a greyscale shape that can be drawn in any colour.

The shape is trimmed, centred and given a dark edge. The picture's commonest colour becomes the card's colour, and
whatever differs from it is kept as detail. So a black silhouette, the white inside of line art and the yellow of an
emoji are all coloured alike.
"""

from __future__ import annotations

from functools import reduce
from io import BytesIO

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps, ImageStat

from triadbot.art.stencils import MIDDLE_GREY, SIDE, area, grown, shrunk
from triadbot.errors import PlayerError
from triadbot.language import tr

MOST_MEGABYTES = 10
MOST_PIXELS = 25_000_000

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
# The work is done at twice the stencil's size. These lengths are in its pixels.
_SHEET = 2 * SIDE
_SUBJECT = 248
_EDGE = 5
_WIDEST_GAP = 4
_THICKENING = 7
# Colours whose channels are this close, out of 255, count as one. It allows for JPEG's noise and a scan's paper.
_NOISE = 28
# If detail would hide more of a shape's colour than this, the detail is made fainter.
_MOST_DETAIL = 0.3


class PictureError(PlayerError):
    """A picture can't be made into a shape. The message says why, without naming the picture."""


def check_file_size(size: int) -> None:
    if size > MOST_MEGABYTES * 2**20:
        raise PictureError(tr("It is larger than {most} MB, which is the limit.", most=MOST_MEGABYTES))


def prepare(file: bytes) -> bytes:
    """Turns an uploaded picture into a greyscale PNG of its shape, to store in a design.

    Raises PictureError if the picture can't be used. It can take a second, so keep it off the event loop.
    """
    picture = _decode(file)
    ground = _plain_ground(picture)
    picture = _centred(picture, ground)
    body, colours = _on_plain_ground(picture, ground) if ground else _on_transparency(picture)
    if area(body) < 100:
        raise _empty()
    tone = _tone(colours, body)
    # Strokes that enclose nothing, as in a stick figure, are too thin to show a colour.
    if area(shrunk(body, _THICKENING)) < area(body) / 4:
        body, tone = grown(body, _THICKENING), Image.new("L", body.size, MIDDLE_GREY)
    body = _above(body.filter(ImageFilter.GaussianBlur(2)), 112)
    stencil = Image.merge("LA", (ImageChops.multiply(tone, body), grown(body, _EDGE)))
    png = BytesIO()
    stencil.reduce(2).save(png, "PNG", optimize=True)
    return png.getvalue()


def _decode(file: bytes) -> Image.Image:
    """Returns the picture, or an animation's first frame, upright and in RGBA."""
    check_file_size(len(file))
    too_many = tr("It has more than {most} million pixels, which is the limit.", most=MOST_PIXELS // 10**6)
    try:
        # Opening reads only the header.
        picture: Image.Image = Image.open(BytesIO(file), formats=_FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            raise PictureError(too_many)
        # A large JPEG is decoded at a smaller size, which takes less time and memory.
        picture.draft(None, (2000, 2000))
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode == "I;16":
            # Converting would cut off 16-bit greys at 255.
            picture = picture.point(lambda level: level / 256)
        if picture.mode != "RGBA":
            picture = picture.convert("RGBA")
        # Trimming makes several copies, so the largest pictures are halved first.
        return picture.reduce(2) if picture.width * picture.height > MOST_PIXELS // 4 else picture
    except Image.DecompressionBombError:
        raise PictureError(too_many) from None
    except (OSError, SyntaxError, ValueError):
        raise PictureError(tr("It is damaged, or is not a PNG, JPEG, WebP or GIF.")) from None


def _plain_ground(picture: Image.Image) -> tuple[int, ...] | None:
    """Returns the picture's background colour, or None if the background is transparent.

    Raises PictureError if the background is not one plain colour.
    """
    sample = picture.resize((64, 64), Image.Resampling.NEAREST)
    border = ImageOps.expand(Image.new("L", (62, 62)), 1, 255)
    if area(_above(ImageChops.invert(sample.getchannel("A")), 128)) > area(border) / 10:
        return None
    ground = tuple(ImageStat.Stat(sample.convert("RGB"), border).median)
    if area(ImageChops.darker(_subject(sample, ground), border)) > area(border) / 2:
        raise PictureError(tr("Its shape can't be told from what is around it. Use a transparent or white ground."))
    return ground


def _subject(picture: Image.Image, ground: tuple[int, ...] | None) -> Image.Image:
    """Returns a mask of the pixels that are not background. `ground` is its colour, or None if it is transparent."""
    # A soft shadow is less than half as opaque as what casts it, and is left out.
    opacity = picture.getchannel("A")
    opaque = _above(opacity, _highest(opacity) // 2)
    return ImageChops.darker(opaque, _above(_distance(picture, ground), _NOISE)) if ground else opaque


def _centred(picture: Image.Image, ground: tuple[int, ...] | None) -> Image.Image:
    """Trims the background from around the shape, and scales the shape to fit the middle of a square image."""
    subject = _subject(picture, ground)
    # The bounds are found in blocks, so that a stray speck does not count as part of the subject.
    block = max(1, max(picture.size) // 128)
    blocks = _above(subject.reduce(block), 0)
    with_neighbours = ImageChops.darker(blocks, _above(blocks.filter(ImageFilter.BoxBlur(2)), 255 * 4 // 25))
    if not (bounds := with_neighbours.getbbox()):
        raise _empty()
    left, top, right, bottom = bounds
    around = ((left - 2) * block, (top - 2) * block, (right + 2) * block, (bottom + 2) * block)
    trimmed = picture.crop(around).crop(subject.crop(around).getbbox())
    scale = _SUBJECT / max(trimmed.size)
    width, height = (max(1, round(side * scale)) for side in trimmed.size)
    sheet = Image.new("RGBA", (_SHEET, _SHEET), (*ground, 255) if ground else 0)
    sheet.alpha_composite(trimmed.resize((width, height)), ((_SHEET - width) // 2, (_SHEET - height) // 2))
    return sheet


def _on_plain_ground(picture: Image.Image, ground: tuple[int, ...]) -> tuple[Image.Image, Image.Image]:
    """Separates a shape from a plain background, and returns a mask of the shape and the picture in RGB.

    Any background that the shape encloses counts as part of the shape.
    """
    distance = _distance(picture, ground)
    # JPEG leaves ripples beside an edge, and they grow with its contrast.
    drawn = _above(distance, max(_NOISE, _highest(distance) // 5))
    return _filled(drawn), picture.convert("RGB")


def _on_transparency(picture: Image.Image) -> tuple[Image.Image, Image.Image]:
    """Returns the mask and the colours of a shape on a transparent background.

    Line art is filled in, but a silhouette keeps its holes.
    """
    drawn = _above(picture.getchannel("A"), _NOISE)
    filled = _filled(drawn)
    if area(drawn) > area(filled) / 2:
        return _subject(picture, None), picture.convert("RGB")
    lines_are_dark = ImageStat.Stat(picture.convert("L"), drawn).median[0] < MIDDLE_GREY
    paper = Image.new("RGBA", picture.size, "white" if lines_are_dark else "black")
    return filled, Image.alpha_composite(paper, picture).convert("RGB")


def _filled(mask: Image.Image) -> Image.Image:
    """Returns the mask with every enclosed area filled in, even where the outline has small gaps."""
    walls = grown(mask, _WIDEST_GAP // 2)
    ImageDraw.floodfill(walls, (0, 0), 1)
    return shrunk(walls.point(lambda level: 0 if level == 1 else 255), _WIDEST_GAP // 2)


def _tone(colours: Image.Image, body: Image.Image) -> Image.Image:
    """Returns middle grey where the shape has its commonest colour, and darker or lighter greys for its detail."""
    # The rim is left out, since its pixels are mixed with the ground.
    inside = shrunk(body, 3)
    few = colours.quantize(8, Image.Quantize.FASTOCTREE)
    counts = few.histogram(inside)
    commonest = few.point(lambda index: 255 * (index == counts.index(max(counts))))
    where = ImageChops.darker(Image.frombytes("L", few.size, commonest.tobytes()), inside)
    main = tuple(ImageStat.Stat(colours, where).median)

    distance = ImageChops.darker(_distance(colours, main), inside)
    # The strongest detail becomes fully dark or light, and so does any that is far from the main colour.
    strongest = min(max(_highest(distance), 2 * _NOISE), 160)
    detail = distance.point(lambda level: 255 * (level - _NOISE) // (strongest - _NOISE))
    if area(shrunk(detail, 1)) < area(detail) / 4:
        # Hairlines would vanish on a phone.
        detail = grown(detail, 2)
    fading = min(1, _MOST_DETAIL * area(body) / max(area(detail), 1))
    detail = detail.point(lambda level: round(level * fading))

    main_lightness = Image.new("RGB", (1, 1), main).convert("L").tobytes()[0]
    lighter = grown(ImageChops.darker(_above(colours.convert("L"), main_lightness + _NOISE), inside), 2)
    tone = Image.composite(lighter, Image.new("L", body.size, MIDDLE_GREY), detail)
    # Dark detail spreads over the rim, so that line art's own outline joins the edge that is added.
    return Image.composite(tone, shrunk(tone, 3), inside)


def _distance(picture: Image.Image, colour: tuple[int, ...]) -> Image.Image:
    """Returns a greyscale image of how much each pixel differs from `colour`, in the RGB channel that differs most."""
    channels = (
        picture.getchannel(band).point([abs(level - own) for level in range(256)]) for band, own in enumerate(colour)
    )
    return reduce(ImageChops.lighter, channels)


def _above(image: Image.Image, threshold: int) -> Image.Image:
    return image.point(lambda level: 255 * (level > threshold))


def _highest(image: Image.Image) -> int:
    return ImageStat.Stat(image).extrema[0][1]


def _empty() -> PictureError:
    return PictureError(tr("It shows no shape."))
