"""Pictures of the kinds that hosts have, drawn here so that no picture file is kept."""

from functools import cache
from io import BytesIO

from PIL import ExifTags, Image, ImageDraw

from triadbot.art.uploads import prepare
from triadbot.game.designs import Colour, Design, Shape

CLEAR = (0, 0, 0, 0)


def saved(image, kind="PNG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def opened(picture):
    return Image.open(BytesIO(picture.png)).convert("RGB")


def sheet(ground, size=(200, 200)):
    image = Image.new("RGBA" if ground == CLEAR else "RGB", size, ground)
    return image, ImageDraw.Draw(image)


def cat(ground=CLEAR, ink="black"):
    image, draw = sheet(ground)
    draw.ellipse((20, 50, 180, 185), ink)
    draw.polygon([(25, 100), (25, 10), (95, 60)], ink)
    draw.polygon([(175, 100), (175, 10), (105, 60)], ink)
    for left in (55, 120):
        draw.ellipse((left, 95, left + 25, 125), ground)
    return image


def house(ground="white", scale=1, width=5, ink="black"):
    image, draw = sheet(ground, (200 * scale, 200 * scale))
    walls = [(30, 180), (30, 90), (10, 90), (100, 15), (190, 90), (170, 90), (170, 180), (30, 180)]
    door = [(80, 180), (80, 120), (120, 120), (120, 180)]
    for line in (walls, door, [(30, 90), (170, 90)]):
        draw.line([(x * scale, y * scale) for x, y in line], ink, width)
    return image


def smiley(ground=CLEAR):
    image, draw = sheet(ground)
    draw.ellipse((10, 10, 190, 190), "#ffcc4d")
    for left in (55, 120):
        draw.ellipse((left, 55, left + 25, 95), "#664500")
    draw.pieslice((45, 75, 155, 165), 0, 180, "#664500")
    draw.rectangle((60, 122, 140, 134), "white")
    return image


def mushroom(ground=CLEAR):
    image, draw = sheet(ground)
    draw.rounded_rectangle((70, 90, 130, 190), 20, "#99aab5")
    draw.pieslice((5, 15, 195, 205), 180, 360, "#dd2e44")
    for left, top in ((35, 65), (85, 30), (135, 65)):
        draw.ellipse((left, top, left + 30, top + 30), "white")
    return image


def arrow(ground="white"):
    image, draw = sheet(ground)
    draw.polygon([(100, 10), (180, 100), (130, 100), (130, 190), (70, 190), (70, 100), (20, 100)], "navy")
    return image


def disc(sides=60):
    image, draw = sheet("white")
    draw.regular_polygon((100, 100, 80), sides, fill="black")
    return image


def stick_figure():
    image, draw = sheet("white")
    for line in ((100, 20, 100, 120), (40, 60, 160, 60), (100, 120, 50, 190), (100, 120, 150, 190)):
        draw.line(line, "black", 3)
    return image


def off_centre():
    image, draw = sheet("white", (1200, 800))
    image.paste(cat("white"), (950, 40))
    draw.rectangle((30, 700, 31, 701), "black")
    return image


def turned_by_exif():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return saved(arrow().rotate(90), "JPEG", exif=exif)


SAMPLES = {
    "silhouette": lambda: saved(cat()),
    "white silhouette": lambda: saved(cat(ink="white"), "WEBP"),
    "off-centre JPEG": lambda: saved(off_centre(), "JPEG", quality=40),
    "line art": lambda: saved(house(), "JPEG"),
    "clear line art": lambda: saved(house(CLEAR)),
    "huge hairlines": lambda: saved(house(scale=12, width=3).convert("1")),
    "emoji": lambda: saved(smiley(), "WEBP"),
    "emoji on white": lambda: saved(mushroom("white"), "JPEG"),
    "tiny": lambda: saved(mushroom().resize((16, 16))),
    "animated GIF": lambda: saved(smiley(), "GIF", save_all=True, append_images=[cat()]),
    "turned": turned_by_exif,
    "stick figure": lambda: saved(stick_figure()),
    "16-bit grey": lambda: saved(cat("white", "grey").convert("I").point(lambda v: v * 256).convert("I;16")),
    "CMYK": lambda: saved(smiley("white").convert("CMYK"), "JPEG"),
    "on black": lambda: saved(mushroom("black")),
}


@cache
def sample(name):
    return Shape(name, prepare(SAMPLES[name]()))


def colours(**codes):
    return tuple(Colour(name, tuple(bytes.fromhex(code))) for name, code in codes.items())


def design_of(*shapes):
    inks = colours(pink="ff69b4", teal="008080", gold="ffd700")
    return Design("Ours", shapes, inks, colours(night="101040", snow="ffffff", sky="87ceeb"))
