// case votes_and_masks
// Lane 37 reports; lanes below 3 are inactive.
// expect: 0 3 1 0 1 0 0xaaaaaaa8 0xaaaaaaaa 0 31 17 18 3 63 1 1 0x20 0xffffffc0 0x1f 0 64 1
// has: subgroup 64
layout(local_size_x = 64) in;
void report(uint x) { if (ID == 37) put(x); }
void report(bool x) { report(uint(x)); }
void main()
{
    if (ID < 3)
        return;
    report(subgroupElect());
    report(subgroupAdd(subgroupElect() ? ID : 0));
    report(subgroupAll(ID > 2));
    report(subgroupAny(ID == 1));
    report(subgroupAllEqual(vec2(ID == 5 ? -0.0 : 0.0, 1)));
    report(subgroupAllEqual(ID < 9));

    uvec4 odd = subgroupBallot(ID % 2 == 1);
    report(odd.x);
    report(odd.y);
    report(odd.z);
    report(subgroupBallotBitCount(odd));
    report(subgroupBallotExclusiveBitCount(odd));
    report(subgroupBallotInclusiveBitCount(odd));
    report(subgroupBallotFindLSB(odd));
    report(subgroupBallotFindMSB(odd));
    report(subgroupBallotBitExtract(odd, 41));
    report(subgroupInverseBallot(odd));
    report(gl_SubgroupEqMask.y);
    report(gl_SubgroupGtMask.y);
    report(gl_SubgroupLtMask.y);
    report(gl_SubgroupGeMask.w);
    report(gl_SubgroupSize);
    report(gl_NumSubgroups);
}

// case lanes_of_a_small_subgroup
// arguments: -s32
// expect: 32 35 33 38 35 41 38 36 39 38 150 207 170 63 1 1 0 2 1
layout(local_size_x = 64) in;
void report(uint x) { if (ID == 37) put(x); }
void main()
{
    report(subgroupBroadcastFirst(ID));
    report(subgroupBroadcast(ID, 3));
    report(subgroupShuffle(ID, src[1]));
    report(subgroupShuffleXor(ID, 3));
    report(subgroupShuffleUp(ID, src[2]));
    report(uint(subgroupShuffleDown(uint64_t(ID) << 32, 4) >> 32));
    report(subgroupQuadBroadcast(ID, 2));
    report(subgroupQuadSwapHorizontal(ID));
    report(subgroupQuadSwapVertical(ID));
    report(subgroupQuadSwapDiagonal(ID));
    report(subgroupClusteredAdd(ID, 4));
    report(subgroupInclusiveAdd(ID));
    report(subgroupExclusiveAdd(ID));
    report(uint(subgroupMax(vec2(0, ID)).y));
    report(uint(subgroupXor(ID == 40)));
    report(gl_SubgroupID);
    report(gl_SubgroupGeMask.y);
    report(gl_NumSubgroups);
    report(uint(subgroupShuffle(ID == 33, 1)));
}

// case observed_size_is_kept
// expect: 64
void main() { put(gl_SubgroupSize); }

// case cores_and_slots
// expect: 0 1 2 3
layout(local_size_x = 192) in;
void main()
{
    if (ID == 130) {
        put(gl_SMIDNV);
        put(gl_SMCountNV);
        put(gl_WarpIDNV);
        put(gl_WarpsPerSMNV);
    }
}
