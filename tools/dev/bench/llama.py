"""Runs llama.cpp on Scoria: its perplexity beside lavapipe's, its work beside Mesa's."""

import hashlib
import math
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench import llama_model
from bench.devices import Device
from bench.reference import llama_prefix, with_peer
from loader import driver_environment
from project import MODEL_FAULT, MODEL_PRELOAD, DevError, cache_folder, capture, run_quietly

OPTIONS = ["-c", "64", "-b", "64", "--chunks", "1", "-t", "1", "--no-warmup", "-fa", "off"]
ALL_LAYERS_ON_THE_GPU = ["-ngl", "99"]

# llama.cpp passes over devices of the CPU type unless one is named. Scoria has no cooperative
# matrices, so the peers go without; with them lavapipe is also 1% away from llama.cpp's CPU code.
VARIABLES = {
    "GGML_VK_VISIBLE_DEVICES": "0",
    "GGML_VK_DISABLE_COOPMAT": "1",
    "GGML_VK_DISABLE_COOPMAT2": "1",
}
TOLERANCE = 0.001
TIME_LIMIT_S = 1500
ATTEMPTS = 8
SHOWN_LINES = 12


@dataclass
class Run:
    perplexity: float
    instructions: int  # that the model executed


def make_models() -> list[Path]:
    """The folder is named by its contents, so that nothing in it is ever out of date."""
    weights = llama_model.gguf(list(llama_model.tensors()))
    digest = hashlib.sha256(weights + repr([llama_model.TEXT, OPTIONS]).encode()).hexdigest()
    folder = cache_folder() / f"llama-{digest[:12]}"
    f16 = folder / "f16.gguf"
    quantised = folder / "q4_k.gguf"

    if not quantised.exists():
        folder.mkdir(exist_ok=True)
        (folder / "text.txt").write_text(llama_model.TEXT, encoding="utf-8")
        f16.write_bytes(weights)

        partial = quantised.with_suffix(".partial")
        run_quietly([llama_prefix() / "bin" / "llama-quantize", f16, partial, "Q4_K"])
        partial.rename(quantised)

    return [f16, quantised]


def read_instructions(statistics: Path) -> int:
    text = statistics.read_text(encoding="utf-8") if statistics.exists() else ""
    found = re.search(r"^instructions\t(\d+)$", text, re.MULTILINE)
    return int(found[1]) if found else 0


def try_llama(model: Path, prefix: list[str], environment: dict[str, str]) -> Run | None:
    """None if the program succeeds but does not print its result."""
    program = llama_prefix() / "bin" / "llama-perplexity"
    arguments = ["-m", str(model), "-f", str(model.with_name("text.txt")), *OPTIONS]
    command = ["timeout", str(TIME_LIMIT_S), *prefix, str(program), *arguments]

    with tempfile.TemporaryDirectory() as scratch:
        statistics = Path(scratch, "statistics.tsv")
        own = VARIABLES | {"SCORIA_MODEL_STATS": str(statistics)}
        result = capture(command + ALL_LAYERS_ON_THE_GPU, environment | own)
        instructions = read_instructions(statistics)

    output = result.stdout + result.stderr
    if result.returncode != 0 or MODEL_FAULT in output:
        lines = output[max(0, output.find(MODEL_FAULT)) :].splitlines()
        shown = lines[:SHOWN_LINES] if MODEL_FAULT in output else lines[-SHOWN_LINES:]
        raise DevError("\n".join([f"llama-perplexity ended with {result.returncode}:", *shown]))

    found = re.search(r"Final estimate: PPL = (\S+) ", output)
    return Run(float(found[1]), instructions) if found else None


def run_llama(model: Path, prefix: list[str], environment: dict[str, str]) -> Run:
    """On a busy machine llama.cpp may exit before its logging thread has written the last lines."""
    for _ in range(ATTEMPTS):
        if run := try_llama(model, prefix, environment):
            return run

    raise DevError(f"llama-perplexity printed no perplexity in {ATTEMPTS} runs")


def lavapipe_perplexity(model: Path) -> float:
    saved = model.with_suffix(".lavapipe")
    if not saved.exists():
        print(f"Running {model.name} on lavapipe, once; this takes minutes", file=sys.stderr)
        run = run_llama(model, with_peer("lavapipe"), driver_environment() | {"SHIM": ""})
        saved.write_text(f"{run.perplexity}\n", encoding="utf-8")

    return float(saved.read_text(encoding="utf-8"))


def checked_run(
    label: str, model: Path, prefix: list[str], environment: dict[str, str]
) -> Run | None:
    """The run, if it is right. Without instructions, llama.cpp has fallen back to the CPU."""
    expected = lavapipe_perplexity(model)
    try:
        run = run_llama(model, prefix, environment)
    except DevError as error:
        print(f"{model.stem} on {label}: FAILED: {error}", flush=True)
        return None

    right = math.isclose(run.perplexity, expected, rel_tol=TOLERANCE) and run.instructions > 0
    print(
        f"{model.stem} on {label}: perplexity {run.perplexity}, "
        f"{run.perplexity / expected - 1:+.4%} from lavapipe's {expected}; "
        f"{run.instructions} instructions executed{'' if right else ': FAILED'}",
        flush=True,
    )
    return run if right else None


def check_llama(device: Device) -> list[bool]:
    peer_name = device.vendor.peer.upper()
    peer_environment = device.environment() | {"SHIM": str(MODEL_PRELOAD)}
    verdicts = []

    for model in make_models():
        ours = checked_run("Scoria", model, [], device.environment())
        verdicts.append(ours is not None)
        if not device.peer_chip:
            continue

        peer = checked_run(peer_name, model, with_peer(device.vendor.peer), peer_environment)
        verdicts.append(peer is not None)
        if ours and peer:
            ratio = ours.instructions / peer.instructions
            print(f"{model.stem}: instructions executed, Scoria / {peer_name}: {ratio:.3f}")

    return verdicts
