// A choice between buffers, a test for null, and a byte stored without 8-bit storage.
kernel void mark(global uint *a, global uint *b, uint at) {
    global uint *chosen = a ? a : b;
    ((global uchar *)chosen)[at] = 7;
}
