// Lays one picture over another.
kernel void blend(global const uchar4 *top, global const uchar4 *bottom, global uchar4 *out)
{
    size_t i = get_global_id(0);
    float4 a = convert_float4(top[i]), b = convert_float4(bottom[i]);
    out[i] = convert_uchar4_sat_rte(mix(b, a, a.w / 255));
}
