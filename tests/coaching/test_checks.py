import gzip
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from questions.checks.advice import CHECKS, LABELS, Draft, advise
from questions.checks.expressions import referring_expression
from questions.checks.retrieval import SentenceIndex
from questions.checks.sources import word_sources
from questions.checks.words import contains_phrase, held

NEWS = (
    "Two chefs will open restaurants in May. Nadia Ferro has chosen the old post office. "
    "Tom Aske has bought a barge on the canal, which he means to paint in all the colours of his home town."
)
WIKI = "Nadia Ferro is a chef from Zürich. She began her working life as a crane driver."
GOOD = Draft("Where will the former crane driver cook?", "the old post office", NEWS, WIKI)


def warnings(**changes):
    return {advice.code: advice.message for advice in advise(replace(GOOD, **changes))}


def test_a_good_question_gets_no_warning():
    assert warnings(bridge_names=["Nadia Ferro"], earlier_questions=["Who bought a barge?"]) == {}


@pytest.mark.parametrize(
    ("code", "changes", "quoted"),
    [
        ("one_passage", {"question": "Where will Ferro cook?"}, "crane driver"),
        ("sentence_match", {"question": "What has the crane driver chosen, an old office?"}, "“chosen”"),
        ("contains_answer", {"question": "Is the Old Post Office the crane driver's?"}, "old post office"),
        ("names_bridge", {"bridge_names": ["Crane Driver (film)"]}, "“Crane Driver”"),
        ("reused_expression", {"earlier_expressions": ["life as a crane driver"]}, "crane driver"),
        ("near_duplicate", {"earlier_questions": ["Where does the former crane driver cook?"]}, "Where does"),
        ("long_answer", {"answer": NEWS[NEWS.index("a barge") :]}, "18 words"),
        ("answer_in_both", {"answer": "Nadia Ferro"}, "Nadia Ferro"),
    ],
)
def test_each_warning_says_what_to_change(code, changes, quoted):
    assert quoted in warnings(**changes)[code]


def test_every_warning_has_a_label():
    assert LABELS.keys() == CHECKS.keys()


def test_one_common_word_from_the_other_passage_is_taken_for_chance():
    assert "one_passage" in warnings(question="Where will Ferro work?")
    assert "one_passage" not in warnings(question="Where will the woman from Zurich cook?")


def test_the_other_passage_can_be_the_one_that_suffices():
    message = warnings(question="Who was a crane driver?", answer="Nadia Ferro")["one_passage"]
    assert "from the other passage alone" in message


def test_before_an_answer_is_marked_the_advice_allows_for_either_side():
    assert "Mark an answer" in warnings(answer="")["one_passage"]
    assert warnings(answer="", question="Where will the crane driver open a restaurant?") == {}
    assert warnings(answer="", question="Which crane driver") == {}


def test_a_short_bridge_name_is_not_confused_with_a_common_word():
    assert "names_bridge" not in warnings(bridge_names=["Cook"])


def test_asking_when_instead_of_where_is_no_duplicate():
    assert warnings(earlier_questions=["When will the former crane driver cook?"]) == {}


def test_words_are_traced_in_code_points():
    question = "\U0001f680 Which Zu\u0308rich chef likes barges?"
    found = [(question[word.start : word.end], word.source) for word in word_sources(question, NEWS, WIKI)]
    assert found == [("Zu\u0308rich", "wiki"), ("chef", "both"), ("likes", "neither"), ("barges", "news")]


def test_words_and_phrases_match_whole():
    assert held(["art", "citi", "start"], "Starting cities") == {"citi", "start"}
    assert not contains_phrase("in 1984", "84")


def test_the_referring_expression_is_the_part_from_the_other_passage():
    question = "Where will the crane driver open a restaurant?"
    assert referring_expression(question, NEWS, WIKI) == "the crane driver"
    assert referring_expression("Who bought a barge?", NEWS, WIKI) == ""


def test_jaccard_favours_a_short_sentence_and_the_others_a_rare_word():
    index = SentenceIndex("Cats eat fish. Cats eat mice. Cats eat eggs. Otters swim far at dawn.")
    assert index.hits("Are otters cats?", ["fish"]) == {"jaccard": True, "tfidf": False, "bm25": False}
    assert index.hits("Are otters cats?", ["dawn"]) == {"jaccard": False, "tfidf": True, "bm25": True}
    assert index.best("Why?") == {"jaccard": None, "tfidf": None, "bm25": None}


@given(st.text(max_size=60), st.text(max_size=20), st.text(max_size=80), st.text(max_size=80))
def test_any_text_gets_advice_and_words_within_it(question, answer, one, other):
    assert {advice.code for advice in advise(Draft(question, answer, one, other))} <= CHECKS.keys()
    assert all(0 <= word.start < word.end <= len(question) for word in word_sources(question, one, other))
    assert referring_expression(question, one, other) in question


def test_one_passage_meets_its_target_on_real_questions(shared):
    with gzip.open(shared / "qa/one_or_two_passages.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    warned = {True: [], False: []}
    for row in rows:
        texts = {name: row[name] for name in ("question", "answer", "answer_passage", "other_passage")}
        warned[row["two_passage"]].append("one_passage" in warnings(**texts))
    assert sum(warned[False]) / len(warned[False]) >= 0.9
    assert sum(warned[True]) / len(warned[True]) <= 0.1
