// A table-driven checksum of each record.
kernel void crc32(global const uchar *records, constant uint *table, global uint *out, int length)
{
    global const uchar *record = records + get_global_id(0) * length;
    uint crc = ~0u;
    for (int i = 0; i < length; i++) crc = table[(crc ^ record[i]) & 0xFF] ^ (crc >> 8);
    out[get_global_id(0)] = ~crc;
}
