int twice(int x);
kernel void k(global int *p) { *p = twice(*p); }
