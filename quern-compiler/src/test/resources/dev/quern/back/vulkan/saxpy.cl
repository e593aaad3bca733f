// y = a * x + y, one element for each work-item.
//
//   ./quern run examples/saxpy.cl a=2 x='[1,2,3,4]' y='[10,20,30,40]' --print y
//   y = [12.0, 24.0, 36.0, 48.0]

kernel void saxpy(float a, global const float *x, global float *y)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
