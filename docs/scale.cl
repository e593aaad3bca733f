kernel void scale(global float *x, float a) { x[get_global_id(0)] *= a; }
