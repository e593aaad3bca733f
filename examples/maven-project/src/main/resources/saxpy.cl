typedef struct { float a, b; } Weights;

kernel void saxpy(Weights w, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = w.a * x[i] + w.b * y[i];
}
