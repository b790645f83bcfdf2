import datetime
import re

from rfckit.bench.results import Accuracy, BenchReport, CaseResult, Hardware, Measurement, Speed
from rfckit.reports.bench import render_exceptions, render_summary, render_table


def test_no_english_word_is_added_to_a_chinese_report():
    speed = Speed.of([1.0])
    measurements = (
        Measurement("reference", "F", "passed", forward=speed, backward=speed),
        Measurement("A", "F", "passed", forward=speed, accuracy=Accuracy(True, 1, 0.0)),
        Measurement("B", "F", "failed", reason="1"),
        Measurement("C", "F", "skipped", reason="2"),
    )
    case = CaseResult("R", 1, "N", "", "D", "", measurements)
    report = BenchReport(datetime.date.min, Hardware("P", 2, "S"), (case,))

    def words(language):
        parts = [render_table(case, "R", language), render_summary(report, language)]
        return set(re.findall("[A-Za-z]{3,}", " ".join([*parts, *render_exceptions(case, language)])))

    assert {"forward", "agrees", "skipped", "cores"} <= words("en")
    assert words("zh") == {"reference"}
