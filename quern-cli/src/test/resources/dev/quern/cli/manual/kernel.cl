kernel void clear(global int *p) { p[get_global_id(0)] = 0; }
