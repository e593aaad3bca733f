// A mix of transcendental functions at full accuracy.
kernel void waves(global const float *in, global float *out)
{
    float x = in[get_global_id(0)];
    out[get_global_id(0)] = sin(3 * x) * cos(x) + pow(x, 1.7f) + tanh(x - 4) + atan2(x, 2.0f);
}
