"""Small corpora with known groups, for discovery."""

import json
import random

THEMES = {
    "bread": "sourdough flour dough oven yeast crust loaf baking rye knead",
    "stars": "telescope galaxy planet orbit comet nebula eyepiece moon astronomer eclipse",
    "bikes": "bicycle pedal tyre saddle brakes chain gears helmet cyclist handlebar",
}
GERMAN = {
    "Brot": "Brot Mehl Teig Backofen Hefe Kruste Bäcker Kuchen Sauerteig",
    "Sterne": "Teleskop Galaxie Planet Umlaufbahn Komet Sterne Mond Weltraum Astronom",
    "Fußball": "Fußball Torwart Trainer Stadion Schiedsrichter Mannschaft Elfmeter Stürmer",
}
_FRAMES = {
    id(THEMES): "The {} and the {} of my {}, or a {}?",
    id(GERMAN): "Wir haben über {} und {} gesprochen, aber nicht über {} oder {}.",
}


def themed(count, themes=THEMES, frame=None):
    """Texts, and the theme of each."""
    rng, truth = random.Random(count), [list(themes)[row % len(themes)] for row in range(count)]
    frame = frame or _FRAMES[id(themes)]
    return [frame.format(*rng.sample(themes[theme].split(), 4)) for theme in truth], truth


def write_themed(path, count):
    rows = ({"id": f"d{row}", "text": text} for row, text in enumerate(themed(count)[0]))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
