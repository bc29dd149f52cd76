"""Writes a small llama model with seeded random weights, as a GGUF file, and a text to score."""

import math
import random
import struct
from collections.abc import Iterator
from dataclasses import dataclass

LAYERS = 2
WIDTH = 256  # Q4_K needs rows in multiples of 256
FEED_FORWARD_WIDTH = 512
HEADS = 4
CONTEXT = 256
TOKENS = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]

# Each matrix multiplies the size of its input by its gain. With these, attention is selective and
# the layers outweigh the embedding, so that every operation reaches the result. OUTPUT_GAIN scales
# the effect of errors and of rounding alike; docs/testing.md gives both.
EMBEDDING_SIZE = 0.5
QUERY_KEY_GAIN = 1.5
OUTPUT_GAIN = 0.2

TEXT = (
    "A driver turns shaders into machine code and commands into packets. Pack my box with five "
    "dozen liquor jugs; 0123456789. How vexingly quick daft zebras jump! Sphinx of black quartz, "
    "judge my vow.\n"
)

GGUF_VERSION = 3
GGUF_ALIGNMENT_B = 32
GGUF_UINT32, GGUF_INT32, GGUF_FLOAT32, GGUF_STRING, GGUF_ARRAY = 4, 5, 6, 8, 9
GGML_F32, GGML_F16 = 0, 1
TOKEN_UNKNOWN, TOKEN_CONTROL, TOKEN_BYTE = 2, 3, 6


@dataclass
class Tensor:
    name: str
    shape: tuple[int, ...]  # the length of a row comes first
    ggml_type: int
    data: bytes


def string(text: str) -> bytes:
    return struct.pack("<Q", len(text.encode())) + text.encode()


def typed(gguf_type: int, data: bytes) -> bytes:
    return struct.pack("<I", gguf_type) + data


def count(number: int) -> bytes:
    return typed(GGUF_UINT32, struct.pack("<I", number))


def array(gguf_type: int, elements: list[bytes]) -> bytes:
    return typed(GGUF_ARRAY, struct.pack("<IQ", gguf_type, len(elements)) + b"".join(elements))


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % GGUF_ALIGNMENT_B)


def metadata() -> dict[str, bytes]:
    kinds = [TOKEN_UNKNOWN, TOKEN_CONTROL, TOKEN_CONTROL, *[TOKEN_BYTE] * 256]

    return {
        "general.architecture": typed(GGUF_STRING, string("llama")),
        "llama.block_count": count(LAYERS),
        "llama.context_length": count(CONTEXT),
        "llama.embedding_length": count(WIDTH),
        "llama.feed_forward_length": count(FEED_FORWARD_WIDTH),
        "llama.attention.head_count": count(HEADS),
        "llama.attention.layer_norm_rms_epsilon": typed(GGUF_FLOAT32, struct.pack("<f", 1e-5)),
        "tokenizer.ggml.model": typed(GGUF_STRING, string("llama")),
        "tokenizer.ggml.tokens": array(GGUF_STRING, [string(token) for token in TOKENS]),
        "tokenizer.ggml.token_type": array(GGUF_INT32, [struct.pack("<i", each) for each in kinds]),
    }


def tensors() -> Iterator[Tensor]:
    generator = random.Random(1)

    def matrix(name: str, columns: int, rows: int, gain: float = 1.0) -> Tensor:
        limit = gain * math.sqrt(3 / columns)
        values = [generator.uniform(-limit, limit) for _ in range(columns * rows)]
        return Tensor(name, (columns, rows), GGML_F16, struct.pack(f"<{len(values)}e", *values))

    def norm(name: str) -> Tensor:
        values = [generator.uniform(0.5, 1.5) for _ in range(WIDTH)]
        return Tensor(name, (WIDTH,), GGML_F32, struct.pack(f"<{WIDTH}f", *values))

    yield matrix("token_embd", WIDTH, len(TOKENS), EMBEDDING_SIZE * math.sqrt(WIDTH))

    for layer in (f"blk.{number}" for number in range(LAYERS)):
        yield norm(f"{layer}.attn_norm")
        yield matrix(f"{layer}.attn_q", WIDTH, WIDTH, QUERY_KEY_GAIN)
        yield matrix(f"{layer}.attn_k", WIDTH, WIDTH, QUERY_KEY_GAIN)
        yield matrix(f"{layer}.attn_v", WIDTH, WIDTH)
        yield matrix(f"{layer}.attn_output", WIDTH, WIDTH)
        yield norm(f"{layer}.ffn_norm")
        yield matrix(f"{layer}.ffn_gate", WIDTH, FEED_FORWARD_WIDTH)
        yield matrix(f"{layer}.ffn_up", WIDTH, FEED_FORWARD_WIDTH)
        yield matrix(f"{layer}.ffn_down", FEED_FORWARD_WIDTH, WIDTH)

    yield norm("output_norm")
    yield matrix("output", WIDTH, len(TOKENS), OUTPUT_GAIN)


def gguf(weights: list[Tensor]) -> bytes:
    pairs = metadata()
    header = b"GGUF" + struct.pack("<IQQ", GGUF_VERSION, len(weights), len(pairs))
    header += b"".join(string(key) + value for key, value in pairs.items())
    data = b""

    for tensor in weights:
        rank = len(tensor.shape)
        header += string(f"{tensor.name}.weight")
        header += struct.pack(f"<I{rank}QIQ", rank, *tensor.shape, tensor.ggml_type, len(data))
        data += padded(tensor.data)

    return padded(header) + data
