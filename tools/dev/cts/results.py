"""The results of cases, and the folder that keeps them from one run to the next."""

import fcntl
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TextIO

from project import DevError

PASSING = {"Pass", "QualityWarning", "CompatibilityWarning"}

# deqp-vk ended before it reached the case. That says nothing lasting, so a later run tries again.
NOT_STARTED = "NotStarted"


@dataclass(frozen=True)
class Result:
    case: str
    status: str
    detail: str

    @property
    def passed(self) -> bool:
        return self.status in PASSING


class Journal:
    """A line of JSON for each result, written at once, so that an interrupted run loses nothing.

    Each line names the setup that gave it: everything that could change a result.
    """

    def __init__(self, file: TextIO, setup: str) -> None:
        self.file = file
        self.setup = setup
        self.latest: dict[str, Result] = {}  # under any setup
        self.current: dict[str, Result] = {}  # under this one

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise DevError(f"another run is using {Path(file.name).parent}") from error

        file.seek(0)
        for line in file:
            self.load(line)

    def load(self, line: str) -> None:
        try:
            fields = json.loads(line)
        except json.JSONDecodeError:
            return  # cut off when a run was killed

        result = Result(fields["case"], fields["status"], fields["detail"])
        self.latest[result.case] = result
        if fields["setup"] == self.setup and result.status != NOT_STARTED:
            self.current[result.case] = result

    def add(self, result: Result) -> None:
        # The line break comes first, so that a cut-off line cannot spoil the next one.
        self.file.write("\n" + json.dumps(asdict(result) | {"setup": self.setup}))
        self.file.flush()
        self.current[result.case] = result

    def clear(self) -> None:
        self.file.truncate(0)
        self.latest.clear()
        self.current.clear()
