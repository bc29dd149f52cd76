"""Small PTX kernels, each with a Python function that gives its results."""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass

THREADS = 256
GROUP_SIZE = 128
WARP_SIZE = 32

# Each thread finds its random word in %x, and leaves its result in %y.
FRAME = """
.version 8.0
.target sm_{sm}
.address_size 64
.visible .entry test(.param .u64 memory) {{
.reg .b32 %x, %y, %t, %r<8>; .reg .b64 %all, %own, %l<4>; .reg .f32 %f<4>; .reg .f64 %d<4>;
.reg .b16 %h<3>; .reg .pred %p<2>;
.shared .align 16 .b8 shared[1024]; .local .align 16 .b8 private[64];
ld.param.u64 %all, [memory]; cvta.to.global.u64 %all, %all;
mov.u32 %t, %tid.x; mov.u32 %r0, %ctaid.x; mad.lo.u32 %r0, %r0, 128, %t;
mad.wide.u32 %own, %r0, 4, %all;
ld.global.u32 %x, [%own];
{body}
st.global.u32 [%own], %y;
ret;
}}
"""


@dataclass(frozen=True)
class Kernel:
    name: str
    body: str
    result: Callable[[list[int], int], int]  # From all threads' words and one thread's number.


def collatz_steps(number: int) -> int:
    steps = 0
    while number != 1:
        number = 3 * number + 1 if number % 2 else number // 2
        steps += 1
    return steps


def diverge(words: list[int], thread: int) -> int:
    first = (thread ^ 64) // WARP_SIZE * WARP_SIZE
    return sum(collatz_steps(word % 256 + 1) for word in words[first : first + WARP_SIZE])


def divide_integers(words: list[int], thread: int) -> int:
    word = words[thread]
    divisor = (word >> thread % 32) | 1
    return word * word * 3 % 2**64 // divisor + word % divisor


def rounded(code: str, number: float) -> float:
    return float(struct.unpack(code, struct.pack(code, number))[0])


def bits(code: str, number: float) -> int:
    return int.from_bytes(struct.pack(code, number), "little")


def divide_floats(words: list[int], thread: int) -> int:
    """Half of the f32 quotients are denormal, which takes the slow path."""
    word = words[thread]
    single = rounded("f", word) * (2.0**-150 if thread % 2 else 1)
    single = rounded("f", rounded("f", single) / (thread % GROUP_SIZE + 3))
    double = math.sqrt(word / (thread % GROUP_SIZE + 3))
    return bits("f", single) ^ bits("f", math.sqrt(rounded("f", word))) ^ bits("d", double)


def index_locals(words: list[int], thread: int) -> int:
    word = words[thread]
    element = (word * (word % 16 + 1)) % 2**32
    return element + bits("e", (word % 256) * (word // 256 % 64) + 0.5)


def count_bits(words: list[int], thread: int) -> int:
    first = thread // GROUP_SIZE * GROUP_SIZE
    return sum(word.bit_count() for word in words[first : first + GROUP_SIZE] if word % 3)


KERNELS = [
    Kernel(
        "a divergent loop, shuffles and a barrier",
        """
        and.b32 %r1, %x, 255; add.u32 %r1, %r1, 1; mov.u32 %r2, 0;
        again: setp.eq.u32 %p0, %r1, 1; @%p0 bra done;
        and.b32 %r3, %r1, 1; setp.eq.u32 %p1, %r3, 0;
        @%p1 shr.u32 %r1, %r1, 1; @!%p1 mad.lo.u32 %r1, %r1, 3, 1;
        add.u32 %r2, %r2, 1; bra again;
        done:
        """
        + "".join(
            f"shfl.sync.bfly.b32 %r3, %r2, {1 << bit}, 31, -1; add.u32 %r2, %r2, %r3;"
            for bit in range(5)
        )
        + """
        mov.u32 %r4, shared; mad.lo.u32 %r5, %t, 4, %r4; st.shared.u32 [%r5], %r2;
        bar.sync 0;
        xor.b32 %r5, %t, 64; mad.lo.u32 %r5, %r5, 4, %r4; ld.shared.u32 %y, [%r5];
        """,
        diverge,
    ),
    Kernel(
        "integer division, with a call",
        """
        and.b32 %r1, %t, 31; shr.u32 %r1, %x, %r1; or.b32 %r1, %r1, 1;
        mul.wide.u32 %l0, %x, %x; mul.lo.u64 %l0, %l0, 3; cvt.u64.u32 %l1, %r1;
        div.u64 %l0, %l0, %l1; cvt.u32.u64 %r2, %l0;
        rem.u32 %r3, %x, %r1; add.u32 %y, %r2, %r3;
        """,
        divide_integers,
    ),
    Kernel(
        "exact quotients and roots",
        """
        cvt.rn.f32.u32 %f0, %x; sqrt.rn.f32 %f3, %f0;
        and.b32 %r1, %t, 1; setp.ne.u32 %p0, %r1, 0;
        @%p0 mul.rn.f32 %f0, %f0, 0f1a000000; @%p0 mul.rn.f32 %f0, %f0, 0f1a000000;
        add.u32 %r1, %t, 3; cvt.rn.f32.u32 %f1, %r1; div.rn.f32 %f2, %f0, %f1;
        cvt.rn.f64.u32 %d0, %x; cvt.rn.f64.u32 %d1, %r1; div.rn.f64 %d2, %d0, %d1;
        sqrt.rn.f64 %d2, %d2; mov.b64 {%r2, %r3}, %d2;
        mov.b32 %r4, %f2; mov.b32 %r5, %f3; lop3.b32 %y, %r2, %r4, %r5, 0x96;
        """,
        divide_floats,
    ),
    Kernel(
        "local memory and halves",
        "".join(
            f"mul.lo.u32 %r1, %x, {index + 1}; st.local.u32 [private+{4 * index}], %r1;"
            for index in range(16)
        )
        + """
        and.b32 %r1, %x, 15; mov.u32 %r2, private; mad.lo.u32 %r2, %r1, 4, %r2;
        ld.local.u32 %r3, [%r2];
        and.b32 %r4, %x, 255; bfe.u32 %r5, %x, 8, 6;
        cvt.rn.f16.u32 %h0, %r4; cvt.rn.f16.u32 %h1, %r5; mov.b16 %h2, 0x3800;
        fma.rn.f16 %h0, %h0, %h1, %h2; cvt.u32.u16 %r4, %h0; add.u32 %y, %r3, %r4;
        """,
        index_locals,
    ),
    Kernel(
        "a lock within a warp",
        """
        mov.u64 %l0, 0; st.shared.u64 [shared], %l0; bar.sync 0;
        rem.u32 %r1, %x, 3; setp.eq.u32 %p0, %r1, 0; @%p0 bra done;
        again: atom.acquire.cta.shared.cas.b32 %r2, [shared], 0, 1;
        setp.ne.u32 %p1, %r2, 0; @%p1 bra again;
        ld.volatile.shared.u32 %r3, [shared+4]; popc.b32 %r4, %x; add.u32 %r3, %r3, %r4;
        st.volatile.shared.u32 [shared+4], %r3; st.release.cta.shared.u32 [shared], 0;
        done: bar.sync 0; ld.shared.u32 %y, [shared+4];
        """,
        count_bits,
    ),
]
