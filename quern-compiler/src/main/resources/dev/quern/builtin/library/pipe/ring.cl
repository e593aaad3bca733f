// A pipe as a ring of packets, after the header that dev.quern.transform.lower.pipe.Ring describes.
// A launch moves only one end of a ring, and by at most a whole turn, so the counters never wrap.
// A claim has its first packet's number in the high word and its length, 0 if it failed, in the low.

#define HEAD 0
#define TAIL 1
#define CAPACITY 2

static uint counter(global uint *ring, int which) {
    return atomic_load((volatile global atomic_uint *)&ring[which]);
}

ulong __ring_claim(global uint *ring, uint count, int reads) {
    uint end = reads ? ring[TAIL] : ring[HEAD] + ring[CAPACITY];
    int moving = reads ? HEAD : TAIL;
    uint first = counter(ring, moving);
    while (count <= end - first) {
        uint found = atomic_cmpxchg(&ring[moving], first, first + count);
        if (found == first) return upsample(first, count);
        first = found;
    }
    return 0;
}

ulong __ring_sub_group_claim(global uint *ring, uint count, int reads) {
    ulong claim = get_sub_group_local_id() == 0 ? __ring_claim(ring, count, reads) : 0;
    return sub_group_broadcast(claim, 0u);
}

ulong __ring_work_group_claim(global uint *ring, uint count, int reads) {
    ulong claim = get_local_linear_id() == 0 ? __ring_claim(ring, count, reads) : 0;
    return work_group_broadcast(claim, (size_t)0);
}

// Where one packet of a claim lies, or -1 if the claim has no such packet.
int __ring_slot(global uint *ring, ulong claim, uint index) {
    if ((int)claim <= 0 || index >= (uint)claim) return -1;
    uint number = (uint)(claim >> 32) + index;
    return number < ring[CAPACITY] ? number : number - ring[CAPACITY];
}

uint __ring_count(global uint *ring) {
    return counter(ring, TAIL) - counter(ring, HEAD);
}

uint __ring_capacity(global uint *ring) {
    return ring[CAPACITY];
}
