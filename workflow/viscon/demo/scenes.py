"""Random scenes, and their pictures."""

import random
from dataclasses import dataclass

from PIL import Image, ImageDraw

SIZE = 224
COLOURS = {"red": (215, 45, 40), "blue": (40, 80, 220), "yellow": (245, 205, 30), "purple": (140, 55, 170)}
_HORIZON = 110
_SLOT_WIDTH = 36  # the picture is a row of six slots, each holding one ball or the person

Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class Scene:
    colour: str
    balls: list[Box]
    person: Box | None
    fence: bool
    night: bool
    owned: bool  # not drawn: nothing in the picture tells it


def random_scene(rng: random.Random) -> Scene:
    lefts = [4 + slot * _SLOT_WIDTH for slot in rng.sample(range(6), 6)]
    count = 1 if rng.random() < 0.5 else rng.randint(2, 5)
    balls = []
    for left in lefts[:count]:
        top, diameter = rng.randint(150, 188), rng.randint(24, 33)
        balls.append((left, top, left + diameter, top + diameter))
    person = (lefts[-1], 80, lefts[-1] + _SLOT_WIDTH, 200) if rng.random() < 0.5 else None
    fence, night, owned = (rng.random() < 0.5 for _ in range(3))
    return Scene(rng.choice(list(COLOURS)), balls, person, fence, night, owned)


def draw(scene: Scene, rng: random.Random) -> Image.Image:
    def shade(red: int, green: int, blue: int) -> tuple[int, ...]:
        return tuple(value + rng.randint(-15, 15) for value in (red, green, blue))

    picture = Image.new("RGB", (SIZE, SIZE), shade(25, 30, 70) if scene.night else shade(150, 200, 235))
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, _HORIZON, SIZE, SIZE), shade(30, 75, 40) if scene.night else shade(95, 170, 80))
    left, top = rng.randint(5, 190), rng.randint(5, 35)
    pen.rectangle((left, top, left + rng.randint(20, 60), top + 8), shade(220, 220, 225))  # a cloud
    if scene.fence:
        for post in range(rng.randint(0, 12), SIZE, 18):
            pen.rectangle((post, 85, post + 7, 140), (150, 105, 60))
        pen.rectangle((0, 100, SIZE, 106), (130, 90, 50))
    if scene.person:
        _draw_person(pen, scene.person)
    for ball in scene.balls:
        pen.ellipse(ball, COLOURS[scene.colour], outline="white", width=2)
    return picture


def _draw_person(pen: ImageDraw.ImageDraw, box: Box) -> None:
    left, top, right, bottom = box
    middle, skin = (left + right) // 2, (235, 185, 150)
    pen.ellipse((middle - 12, top, middle + 12, top + 26), skin)
    pen.rectangle((middle - 10, top + 27, middle + 10, top + 72), (240, 125, 30))
    for side, hip in ((left, middle - 5), (right, middle + 5)):
        pen.line((hip, top + 32, side, top + 66), skin, width=5)
        pen.line((hip, top + 72, (side + hip) // 2, bottom), (15, 15, 15), width=8)
