"""The options of ./dev bench."""

import argparse
from collections.abc import Callable

import packages
from bench.compile_time import compare_with_radv, measure_passes
from bench.encoding import check_encodings
from bench.llama import check_llama
from bench.reference import shared_file
from building import build
from project import DevError, report_totals

# Each returns a verdict for each thing that it checked.
BENCHMARKS: dict[str, Callable[[], list[bool]]] = {
    "compile": compare_with_radv,
    "passes": measure_passes,
    "encodings": check_encodings,
    "llama": check_llama,
}


def bench_command(arguments: argparse.Namespace) -> int:
    for name in arguments.names:
        if name not in BENCHMARKS:
            raise DevError(f"there is no benchmark {name!r}; valid are {', '.join(BENCHMARKS)}")

    # Say so before the long steps.
    shared_file("probe")
    packages.install({"binutils": "nm"})
    build(quiet=True)

    verdicts = []
    for name in arguments.names or BENCHMARKS:
        print(f"== {name}", flush=True)
        verdicts += BENCHMARKS[name]()

    return report_totals(verdicts.count(True), verdicts.count(False))


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}")
    parser.set_defaults(command=bench_command)
