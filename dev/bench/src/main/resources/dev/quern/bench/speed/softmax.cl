// A softmax of each row, with a work-item for each.
kernel void softmax(global const float *in, global float *out, int columns)
{
    global const float *row = in + get_global_id(0) * columns;
    global float *result = out + get_global_id(0) * columns;
    float top = -INFINITY, sum = 0;
    for (int i = 0; i < columns; i++) top = fmax(top, row[i]);
    for (int i = 0; i < columns; i++) {
        result[i] = exp(row[i] - top);
        sum += result[i];
    }
    for (int i = 0; i < columns; i++) result[i] /= sum;
}
