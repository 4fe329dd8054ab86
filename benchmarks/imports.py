"""Time and memory of import_wiki and import_news on the real data, and at ten times its size.

python benchmarks/imports.py [--data ../shared/data] [--times 1 10]
"""

import argparse
import csv
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NEWS = ["wikinews_2004_2014.jsonl.gz", "wikinews_2019_2020.jsonl.gz", "bbc_2004_2005.jsonl.gz"]
CNN = "cnn_dailymail_validation_1000.csv.gz"
WIKI = "wiki/enwiki_news_entities.jsonl.gz"


def measure(label: str, home: str, *arguments: object) -> None:
    command = [sys.executable, "manage.py", *map(str, arguments)]
    environment = os.environ | {"PARALLELQA_HOME": home}
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        output.seek(0)
        said = output.read().strip()
    if status:
        sys.exit(said)
    print(
        f"{label:<22}{time.perf_counter() - started:6.1f} s {usage.ru_utime + usage.ru_stime:6.1f} s CPU"
        f"{usage.ru_maxrss / 1024:6.0f} MB  {said.splitlines()[-1] if said else ''}"
    )


def larger_wiki(data: Path, target: Path, times: int) -> None:
    with target.open("w", encoding="utf-8") as out, gzip.open(data / WIKI) as lines:
        for page in map(json.loads, lines):
            for copy in range(times):
                print(json.dumps(page | {"title": f"{page['title']} {copy}"}, ensure_ascii=False), file=out)


def larger_news(data: Path, target: Path, times: int) -> None:
    """Each copy has a marker after its common words, so that it is not even a near-duplicate."""
    texts = []
    for name in NEWS:
        with gzip.open(data / "news" / name) as lines:
            texts += [json.loads(line)["text"] for line in lines]
    with gzip.open(data / "news" / CNN, "rt", encoding="utf-8") as rows:
        texts += [row["article"] for row in csv.DictReader(rows)]
    with target.open("w", encoding="utf-8") as out:
        for copy in range(times):
            for text in texts:
                for word in ("the", "to", "of", "a"):
                    text = text.replace(f" {word} ", f" {word} {copy}")
                print(json.dumps({"text": text}), file=out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    data = options.data.resolve()
    for times in options.times:
        with tempfile.TemporaryDirectory() as home:
            wiki, news = data / WIKI, [data / "news" / name for name in [*NEWS, CNN]]
            if times > 1:
                wiki, news = Path(home, "wiki.jsonl"), [Path(home, "news.jsonl")]
                larger_wiki(data, wiki, times)
                larger_news(data, news[0], times)
            measure("new database", home, "migrate", "-v0")
            measure(f"import_wiki x{times}", home, "import_wiki", wiki)
            measure(f"import_news x{times}", home, "import_news", "bench", *news)
            if times == 1:
                measure("XML dump, 6 MB", home, "import_wiki", data / "mediawiki" / "enwiki_sample.xml.bz2")


if __name__ == "__main__":
    main()
