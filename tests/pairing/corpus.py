"""A small model-written corpus, and a Wikipedia that needs no database."""

import json

from django.core.management import call_command

from pairs.linking.entities import Opening
from pairs.wikipedia.entries import name_key, without_sense

PAGES = {
    "Ada Quill": (
        "Ada Quill (born 4 May 1961) is an engineer who designs suspension bridges. She studied steel "
        "cables in Cork, won the Lantern Prize in 1998 and has taught at the Tarn Institute "
        "since 2004.\n== Career ==\n"
        "Quill designed her first suspension bridge at twenty-six. Its deck hung from steel cables of her "
        "own devising, and carried lorries across a gorge that ferries had served for centuries. Later she "
        "advised builders on tolls, towers and wind, and wrote a handbook that every apprentice in the "
        "trade still reads before climbing a pylon.\n"
        "== References ==\n"
        + "Quill, A. (2001). Steel cables and the suspension bridge deck. Tarn Press. "
        * 8
    ).strip(),
    "Bo Marsh": (
        "Bo Marsh (born 9 June 1970) is a builder and trade unionist. He has led crews of builders on bridge "
        "towers and harbour walls, and once rowed alone from Oslo to Cork."
    ),
    "Orvessa": (
        "Orvessa is a country in the northern sea. Its economy rests on fishing, steel and ferries, and a "
        "suspension bridge joins its two largest islands."
    ),
    "Mercury (planet)": (
        "Mercury is the planet nearest to the Sun. Its orbit takes 88 days, and a space probe has mapped the "
        "craters on its surface."
    ),
    "Mercury (band)": (
        "Mercury is a rock band formed in Cork. Its singer and drummer wrote an album that led to a long "
        "concert tour."
    ),
    "Jordan": "Jordan is a country in Western Asia. Its capital is Amman, and most of its land is desert.",
    "Kit Jordan": (
        "Kit Jordan (born 2 March 1990) is a tennis player who has won six finals in straight sets."
    ),
    "Tarn Water Board": "The Tarn Water Board is a public body that manages reservoirs and sets water bills.",
    "Senate of Orvessa": "The Senate of Orvessa is the upper house, whose senators vote on the budget.",
}
BRIDGE = (
    "Ada Quill opens a bridge in Orvessa",
    "Ada Quill and Bo Marsh opened a suspension bridge in Orvessa on Monday. Quill said that the steel "
    "cables would carry the deck and its lorries for a century. "
    "Marsh thanked the builders of the towers.",
)
PROBE = ("Probe reaches Mercury", "A space probe entered orbit around Mercury and photographed its craters.")
CONCERT = ("Mercury to tour again", "The singer of Mercury announced a new album and a concert tour.")
NAMELESS = ("A wet weekend", "It rained all weekend, and nobody went out.")


class Shelf:
    def __init__(self, pages=PAGES):
        self.pages = pages

    def titles_for(self, names):
        keys = [(name_key(without_sense(title)), title) for title in self.pages]
        found = {name: [title for key, title in keys if key == name_key(name)] for name in names}
        return {name: titles for name, titles in found.items() if titles}

    def openings(self, titles, characters):
        return [Opening(title, text[:characters], len(text)) for title, text in self.texts(titles)]

    def texts(self, titles):
        return [(title, self.pages[title]) for title in titles]


def _write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def add_pages(folder, pages=PAGES):
    rows = [{"title": title, "text": text} for title, text in pages.items()]
    call_command("import_wiki", _write(folder / "wiki.jsonl", rows))


def add_news(folder, study, *articles):
    rows = [{"title": title, "text": text} for title, text in articles]
    call_command("import_news", study.slug, _write(folder / "news.jsonl", rows))


def bridge_story(number):
    """Stories on one person that are not near-duplicates."""
    details = " ".join(f"word{number}x{index}" for index in range(12))
    return (
        f"Ada Quill speaks, part {number}",
        f"Ada Quill spoke of steel cables and a bridge deck: {details}.",
    )
