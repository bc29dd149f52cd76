"""The model's NVIDIA core, judged by the code of NVIDIA's own assembler."""

import random
import struct
import tempfile
from pathlib import Path

from bench import cuda, ptx_forms
from bench.devices import AMD, Device
from bench.ptx_kernels import FRAME, KERNELS, THREADS, Kernel
from project import BUILD, DevError, run_quietly

RUN_SASS = BUILD / "tests" / "sass_core" / "run_sass"
SHOWN_REFUSALS = 10


def is_accepted(name: str, code: Path, sm: int) -> bool:
    refusals = run_quietly([RUN_SASS, "check", str(sm), code]).splitlines()

    print(f"{name}: {len(refusals)} instructions refused")
    for line in refusals[:SHOWN_REFUSALS]:
        print(f"    {line}")
    return not refusals


def gives_results(kernel: Kernel, code: Path, sm: int) -> bool:
    generator = random.Random(1)
    words = [generator.getrandbits(32) for _ in range(THREADS)]
    data = code.with_suffix(".data")
    data.write_bytes(struct.pack(f"<{THREADS}I", *words))

    try:
        results = run_quietly([RUN_SASS, "run", str(sm), code, data]).split()
    except DevError as error:
        print(f"    {error}")
        return False

    wrong = sum(int(results[each]) != kernel.result(words, each) % 2**32 for each in range(THREADS))
    print(f"    {wrong} of {THREADS} results wrong")
    return wrong == 0


def notices_weakening(code: Path, sm: int) -> bool:
    """Some of ptxas's stalls only pace a pipe, and some of its waits repeat others."""
    waits, noticed_waits, stalls, noticed_stalls = map(
        int, run_quietly([RUN_SASS, "weaken", str(sm), code]).split()
    )

    print(f"    noticed {noticed_waits} of {waits} removed waits,", end=" ")
    print(f"{noticed_stalls} of {stalls} removed stalls")
    return noticed_waits > waits // 2 and noticed_stalls > stalls // 3


def check_timing(device: Device) -> list[bool]:
    if device.vendor == AMD:
        return []

    with tempfile.TemporaryDirectory() as scratch:
        code = cuda.assemble(ptx_forms.kernel(device.sm), "forms", device.sm, Path(scratch))
        verdicts = [is_accepted("every form", code, device.sm)]

        for kernel in KERNELS:
            text = FRAME.format(sm=device.sm, body=kernel.body)
            code = cuda.assemble(text, "test", device.sm, Path(scratch))
            verdicts.append(
                is_accepted(kernel.name, code, device.sm)
                and gives_results(kernel, code, device.sm)
                and notices_weakening(code, device.sm)
            )

    return verdicts
