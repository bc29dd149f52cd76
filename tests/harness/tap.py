"""The harness of the Python tests: runs a module's unittest cases and prints the results as TAP."""

import sys
import unittest


def main():
    suites = unittest.defaultTestLoader.loadTestsFromModule(sys.modules["__main__"])
    tests = [test for suite in suites for test in suite]
    failed = False

    print(f"1..{len(tests)}")
    for number, test in enumerate(tests, start=1):
        result = unittest.TestResult()
        test.run(result)
        problems = [text for _, text in result.errors + result.failures + result.skipped]

        name = test.id().rpartition(".test_")[2]
        print(f"{'not ok' if problems else 'ok'} {number} - {name}", flush=True)
        print(*problems, sep="", end="", file=sys.stderr)
        failed |= bool(problems)

    sys.exit(failed)
