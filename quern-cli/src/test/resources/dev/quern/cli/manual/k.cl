kernel void k(global float *p) {
    float x = p[0];
    p[1] = pow(x, 2.0f) * exp(1.0f);
    p[2] = powr(x, 1.0f);
}
