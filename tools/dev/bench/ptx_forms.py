"""A PTX kernel that makes ptxas emit each kind of instruction that a compute shader needs."""

import re
from collections.abc import Iterator
from itertools import product

# `(a|b)` stands for each choice in turn. The registers %r, %l, %h, %f, %d and %p hold 32-bit words,
# 64-bit ones, halves, floats, doubles and predicates. Number 0 is the result; %r4 and %f4 are
# constants, %r5 is uniform, %l3 is a global address and %r6 a small offset.
STATEMENTS = """
(add|sub|mul.lo|mul.hi|min|max).(s32|u32) %r0, %r1, (%r2|77|%r4|%r5);
(add|sub|mul.lo|mul.hi|min).(s64|u64) %l0, %l1, (%l2|77);
mad.(lo|hi).(s32|u32) %r0, %r1, (%r2|77|%r4), (%r3|5|%r5);
mad.wide.(s32|u32) %l0, %r1, (%r2|12|16|%r4), %l1;
(abs.s32|neg.s32|not.b32|popc.b32|clz.b32|brev.b32|bfind.s32|bfind.shiftamt.u32) %r0, (%r1|%r5);
(and|or|xor|shl).b32 %r0, %r1, (%r2|7|%r4|%r5);
shr.(s32|u32) %r0, (%r1|%r5), (%r2|7|%r4);
(shl.b64|shr.s64|shr.u64) %l0, %l1, (%r2|7|40);
shf.(l|r).(wrap|clamp).b32 %r0, %r1, %r2, (%r3|9);
prmt.b32(|.f4e|.rc8) %r0, %r1, %r2, (%r3|0x5140);
bfe.(s32|u32) %r0, %r1, (%r2|4), (%r3|9);
bfi.b32 %r0, %r1, %r2, (%r3|4), 9;
(dp4a|dp2a.lo|dp2a.hi).(s32|u32).(s32|u32) %r0, %r1, %r2, %r3;
(div|rem).(s32|u32) %r0, %r1, (%r2|7);
setp.(lt|eq|ge).(s32|u32) %p0, (%r1|%r5), (%r2|7|%r4); selp.b32 %r0, %r3, 9, %p0;
setp.(lt|ne).(s64|u64) %p0, %l1, (%l2|7); selp.b32 %r0, %r3, %r4, %p0;
setp.gt.(and|or|xor).s32 %p0, %r1, %r3, !%p1; selp.b32 %r0, %r1, %r2, %p0;
(add|mul|min|max)(|.ftz).f32 %f0, %f1, (%f2|0f40490fdb|%f4);
(add|mul).(rz|rm|rp)(|.sat).f32 %f0, %f1, %f2;
fma.(rn|rz)(|.ftz|.sat).f32 %f0, %f1, (%f2|0f40490fdb|%f4), (%f3|0f3f000000|%f4);
(neg|abs).f32 %f0, %f1; (add|mul).rn.f32 %f0, %f0, %f2;
(rcp|rsqrt|sqrt|ex2|lg2|sin|cos).approx.ftz.f32 %f0, (%f1|%f4);
(tanh.approx|sqrt.rn).f32 %f0, %f1;
div.(rn|full).f32 %f0, %f1, %f2;
setp.(lt|neu|nan|num)(|.ftz).f32 %p0, %f1, (%f2|0f40000000|%f4); selp.f32 %f0, %f1, %f3, %p0;
set.(lt|geu).f32.f32 %f0, %f1, %f2;
(add|mul).(rn|rz).f64 %d0, %d1, (%d2|0d4008000000000000);
fma.rn.f64 %d0, %d1, (%d2|0d4008000000000000), (%d2|0d4010000000000000);
(min|div.rn).f64 %d0, %d1, %d2;
(rcp|rsqrt).approx.ftz.f64 %d0, %d1;
setp.(lt|neu).f64 %p0, %d1, %d2; selp.b32 %r0, %r1, %r2, %p0;
(add|sub|mul)(|.ftz|.sat).f16x2 %r0, %r1, (%r2|%r4);
fma.rn(|.ftz|.sat).f16x2 %r0, %r1, (%r2|%r4), %r3;
(add|mul).f16 %h0, %h1, %h2;
(ex2|tanh).approx.f16 %h0, %h1;
setp.(lt|neu).f16 %p0, %h1, %h2; selp.b32 %r0, %r1, %r2, %p0;
set.lt.(u32|f16x2).f16x2 %r0, %r1, %r2;
cvt.(rn|rz|rm).f32.(s32|u32) %f0, (%r1|%r4);
cvt.rn.f32.(s16|u16|s8|u8) %f0, %h1;
cvt.rn.f32.(s64|u64) %f0, %l1;
cvt.rn.f64.(s32|u32) %d0, %r1;
cvt.rn.f16.(s32|u32) %h0, %r1;
cvt.(rzi|rni|rmi)(|.ftz).(s32|u32).f32 %r0, %f1;
cvt.rzi.(s64|u64).f32 %l0, %f1;
cvt.rzi.(s32|u32).f64 %r0, %d1;
cvt.rzi.(s16|u16).f16 %h0, %h1;
cvt.(rzi|rni|rmi|rpi).f32.f32 %f0, %f1;
cvt.(rzi|rmi).f64.f64 %d0, %d1;
cvt.(rzi|rmi).f16.f16 %h0, %h1;
cvt.(rn|rp).f16.f32 %h0, %f1;
cvt.(rn|rz).f32.f64 %f0, %d1;
cvt.f32.f16 %f0, %h1;
cvt.f64.f32 %d0, %f1;
mov.u32 %r0, %(tid.y|ctaid.z|laneid|lanemask_lt|clock|smid|warpid);
mov.u64 %l0, %(clock64|globaltimer);
shfl.sync.(idx|up|down|bfly).b32 %r0, %r1, (%r2|3), (%r3|31), -1;
vote.sync.ballot.b32 %r0, %p1, -1;
vote.sync.(all|any|uni).pred %p0, %p1, -1; selp.b32 %r0, %r1, %r2, %p0;
match.(any|all).sync.b32 %r0, %r1, -1;
ld.(global|global.nc|volatile.global|relaxed.(cta|gpu).global).(u8|s16|u32) %r0, [%l3+64];
ld.(global|acquire.gpu.global).u64 %l0, [%l3+-64];
ld.global.v4.u32 {%r0, %t1, %t2, %t3}, [%l3+128]; lop3.b32 %r0, %t1, %t2, %t3, 0x96;
st.(global|relaxed.sys.global|release.gpu.global).(u8|u16|u32) [%l3+256], %r1;
st.global.v4.u32 [%l3+512], {%r1, %r2, %r3, %r1};
ld.(shared|local|const).(u8|s16|u32) %r0, [%r6+16];
ld.(shared|local|const).u64 %l0, [%r6+32];
st.(shared|local).(u8|u32) [%r6+48], %r1;
atom.global.(add.u32|min.s32|max.u32|inc.u32|and.b32|xor.b32|exch.b32) %r0, [%l3+8], %r1;
atom.global.(add.u64|min.s64|exch.b64) %l0, [%l3+8], %l1;
atom.global.add.f32 %f0, [%l3], %f1;
red.global.(add.u32|max.s32|or.b32) [%l3+4], %r1;
red.global.add.f32 [%l3+4], %f1;
atom.shared.(add.u32|min.s32|or.b32|exch.b32) %r0, [%r6+4], %r1;
atom.shared.add.u64 %l0, [%r6+8], %l1;
atom.global.cas.b32 %r0, [%l3], %r1, %r2;
atom.global.cas.b64 %l0, [%l3], %l1, %l2;
atom.shared.cas.b32 %r0, [%r6], %r1, %r2;
fence.(sc|acq_rel).(cta|gpu|sys);
bar.sync 0;
mov.b32 %r0, %r1; again: mad.lo.s32 %r0, %r0, %r0, 1; setp.lt.u32 %p0, %r0, %r2; @%p0 bra again;
"""
STATEMENTS_FROM_SM86 = """
redux.sync.(add.s32|min.u32|max.s32|and.b32|xor.b32) %r0, %r1, -1;
(min|max)(|.NaN).f16x2 %r0, %r1, (%r2|%r4);
cvt.rz.f16.f32 %h0, %f1;
cvt.(rn|rz).f16x2.f32 %r0, %f1, %f2;
"""

# Each of these computes %t1 from a loop's counter %t2 and the constant %r4, which are the same in
# all threads, and %t1 then serves as an address. On sm_90 that puts them on the uniform datapath.
UNIFORM_STATEMENTS = """
(add.s32|sub.s32|mul.lo.s32|and.b32|xor.b32|shl.b32|shr.s32|shr.u32) %t1, %t2, (%r4|7);
mad.lo.s32 %t1, %t2, (%r4|8|77), (%r5|3);
shf.l.wrap.b32 %t1, %t2, %r4, 9;
prmt.b32 %t1, %t2, %r4, 0x5140;
(popc|clz|brev).b32 %t1, %t2;
mul.hi.u32 %t1, %t2, (%r4|77);
setp.lt.u32 %p0, %t2, (%r4|7); selp.b32 %t1, %t2, (%r5|9), %p0;
"""
USES = """
(add.s32|mul.lo.s32|and.b32|min.s32|shl.b32|add.f32|mul.f32|min.f32|mul.f16x2) %r0, %r1, %t1;
(mad.lo.s32|fma.rn.f32|prmt.b32) %r0, %r1, (%r2, %t1|%t1, %r2);
(mov.b32|cvt.rn.f32.u32|rcp.approx.ftz.f32) %r0, %t1;
setp.lt.(s32|f32) %p0, %r1, %t1; selp.b32 %r0, %r2, %t1, %p0;
"""
AS_ADDRESS = "ld.volatile.shared.b32 %t3, [%t1];"
LOOP = (
    'mov.b32 %t2, 0; loop: .pragma "nounroll"; {} add.s32 %t2, %t2, 1; '
    "setp.lt.s32 %p0, %t2, %r4; @%p0 bra.uni loop;"
)
REGISTER_TYPES = {"r": "b32", "l": "b64", "h": "b16", "f": "f32", "d": "f64"}

PROLOGUE = """
.visible .entry forms(.param .u64 memory, .param .u32 word, .param .f32 real) {
.reg .b32 %r<7>, %t<4>; .reg .b64 %l<5>; .reg .b16 %h<4>; .reg .f32 %f<5>; .reg .f64 %d<4>;
.reg .pred %p<2>;
.shared .align 16 .b8 shared[1024]; .local .align 16 .b8 private[1024];
ld.param.u64 %l4, [memory]; ld.param.u32 %r4, [word]; ld.param.f32 %f4, [real];
mov.u32 %r5, %ctaid.x; mov.u32 %r6, %tid.x; shl.b32 %r6, %r6, 4;
mad.wide.u32 %l4, %r6, 4, %l4;
"""


def expand(pattern: str) -> Iterator[str]:
    """Every choice of every group, the innermost groups first."""
    parts = re.split(r"\(([^()]*)\)", pattern)
    if len(parts) == 1:
        yield pattern
        return

    choices = [part.split("|") if index % 2 else [part] for index, part in enumerate(parts)]
    for chosen in product(*choices):
        yield from expand("".join(chosen))


def with_inputs_and_result(statement: str) -> str:
    """Volatile accesses keep ptxas from folding one statement into another."""
    registers = sorted(set(re.findall(r"%([rlhfd])([0-3])\b", statement)))
    accesses = [(f"volatile.global.{REGISTER_TYPES[kind]}", kind, n) for kind, n in registers]
    loads = [f"ld.{how} %{kind}{n}, [%l4+{8 * int(n)}];" for how, kind, n in accesses if n != "0"]
    stores = [f"st.{how} [%l4], %{kind}0;" for how, kind, n in accesses if n == "0"]
    predicate = ["ld.volatile.global.b32 %t0, [%l4];", "setp.ne.b32 %p1, %t0, 0;"]

    return " ".join(
        ["{", *loads, *(predicate if "%p1" in statement else []), statement, *stores, "}"]
    )


def statements(patterns: str) -> list[str]:
    """Each one once, in order."""
    return list({each: None for line in patterns.splitlines() if line for each in expand(line)})


def kernel(sm: int) -> str:
    uniform = statements(UNIFORM_STATEMENTS)
    uses = statements(USES)
    pairs = [f"{each} {AS_ADDRESS}" for each in uniform]
    pairs += [f"{uniform[0]} {AS_ADDRESS} {each}" for each in uses]
    loops = ["{ " + LOOP.format(with_inputs_and_result(pair)) + " }" for pair in pairs]

    plain = statements(STATEMENTS + (STATEMENTS_FROM_SM86 if sm >= 86 else ""))
    body = "\n".join([*loops, *map(with_inputs_and_result, plain)])

    return f".version 8.0\n.target sm_{sm}\n.address_size 64\n{PROLOGUE}{body}\nret;\n}}\n"
