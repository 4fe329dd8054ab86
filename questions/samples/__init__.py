"""Sample texts. All are model-written fiction: no person, place or event in them is real."""

from pathlib import Path

NEWS = Path(__file__).with_name("news.jsonl")
WIKI = Path(__file__).with_name("wiki.jsonl")
CONTROLS = Path(__file__).with_name("controls.jsonl")
