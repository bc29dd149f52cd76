"""What a run shows: a progress line while it lasts, then the failures and the totals."""

import sys
import time
from collections import Counter
from itertools import groupby
from pathlib import Path

from cts.case_list import group_of
from cts.results import Result

SHOWN_FAILURES = 40
SHOWN_DETAIL_LENGTH = 100

# In a file the progress line cannot be overwritten, so it is written seldom.
LOGGED_PROGRESS_INTERVAL_S = 15


class Progress:
    def __init__(self, total: int, earlier: list[Result]) -> None:
        self.total = total
        self.done = len(earlier)
        self.failed = sum(not result.passed for result in earlier)
        self.start = time.monotonic()
        self.last_shown = self.start

    def add(self, result: Result) -> None:
        self.done += 1
        self.failed += not result.passed

        now = time.monotonic()
        line = f"{self.done}/{self.total} cases, {self.failed} failed, {now - self.start:.0f} s"
        finished = self.done == self.total

        if sys.stderr.isatty():
            print(f"\r{line}", end="\n" if finished else "", file=sys.stderr, flush=True)
        elif finished or now - self.last_shown >= LOGGED_PROGRESS_INTERVAL_S:
            print(line, file=sys.stderr, flush=True)
            self.last_shown = now


def print_failures(results: list[Result], folder: Path) -> None:
    """Also writes them all as a case list."""
    failures = [result for result in results if not result.passed]
    listing = folder / "failed.txt"
    lines = [f"{result.case}  # {result.status}\n" for result in failures]
    listing.write_text("".join(lines), encoding="utf-8")

    for result in failures[:SHOWN_FAILURES]:
        print(f"{result.status:12} {result.case}  ({result.detail[:SHOWN_DETAIL_LENGTH]})")

    if failures:
        print(f"The failures are listed in {listing}; their logs are in failures/ beside it.")


def print_groups(results: list[Result]) -> None:
    ordered = sorted(results, key=lambda result: group_of(result.case))
    groups = [(name, list(group)) for name, group in groupby(ordered, lambda r: group_of(r.case))]
    width = max(len("total"), *(len(name) for name, _ in groups))

    print(f"{'group':{width}}  passed   cases")
    for name, group in [*groups, ("total", results)]:
        passed = sum(result.passed for result in group)
        kinds = Counter(result.status for result in group if not result.passed)
        summary = ", ".join(f"{count} {status}" for status, count in kinds.most_common())
        row = f"{name:{width}} {passed:7} {len(group):7} {passed / len(group):7.1%}  {summary}"
        print(row.rstrip())
