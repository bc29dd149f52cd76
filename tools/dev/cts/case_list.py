"""Reads a list of cases: one name a line, with `#` before a comment."""

import re
from pathlib import Path

from project import DevError

CASE_NAME = re.compile(r"[\w-]+(\.[\w-]+){2,}", re.ASCII)


def read_case_list(path: Path) -> list[str]:
    """The cases, sorted and each once."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise DevError(f"{path} is not UTF-8 text: save it as UTF-8") from error

    cases = set()
    for number, line in enumerate(lines, start=1):
        name = line.partition("#")[0].strip()
        if not name:
            continue

        # One bad name would make deqp-vk refuse a whole batch.
        if not CASE_NAME.fullmatch(name):
            raise DevError(
                f"{path}:{number}: {name!r} is not the full name of one case, "
                "such as dEQP-VK.api.smoke.create_sampler"
            )
        cases.add(name)

    if not cases:
        raise DevError(f"{path} names no cases")

    return sorted(cases)


def group_of(case: str) -> str:
    return case.split(".")[1]
