"""Times the `analyse` command, start-up and NER included, and prints its figures.

python -m benchmarks.analyse squad_dev_v1.1.json.gz
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="a SQuAD file")
    command = [sys.executable, str(MANAGE), "analyse", parser.parse_args().file, "--json"]
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        found = json.loads(subprocess.check_output(command, env=os.environ | {"PARALLELQA_HOME": home}))
        seconds = time.perf_counter() - began
    cpu = os.times().children_user + os.times().children_system
    print(f"{found['questions']:,} questions in {seconds:.1f} s ({cpu:.1f} s of CPU)")
    for figure in ("sentence_retrieval", "named_entity_answers", "answer_words"):
        print(f"{figure}: {found[figure]}")


if __name__ == "__main__":
    main()
