from rfckit.bench.results import BENCH_REPORT

load_report, save_report = BENCH_REPORT.load, BENCH_REPORT.save
