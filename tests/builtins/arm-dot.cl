/*!
[config]
name: Arm's integer dot products

[test]
name: bytes
kernel_name: bytes
arg_out: 0 buffer int[6] 64808 -232 64908 -132 -1 -2147483648
arg_in: 1 buffer uchar4[2] 255 2 3 4 254 5 4 4
arg_in: 2 buffer char4[2] -128 2 -3 4 2 5 -2 2

[test]
name: shorts wrap
kernel_name: shorts
arg_out: 0 buffer int[2] -262135 -2147483641
arg_in: 1 buffer ushort2[1] 65535 65535
arg_in: 2 buffer short2[1] -32768 -32768
!*/

kernel void bytes(global int *out, global const uchar4 *u, global const char4 *s) {
    out[0] = arm_dot(u[0], u[1]);
    out[1] = arm_dot(s[0], s[1]);
    out[2] = arm_dot_acc(u[0], u[1], 100u);
    out[3] = arm_dot_acc(s[0], s[1], 100);
    out[4] = arm_dot_acc_sat(u[0], u[1], UINT_MAX - 5);
    out[5] = arm_dot_acc_sat(s[0], s[1], INT_MIN + 5);
}

kernel void shorts(global int *out, global const ushort2 *u, global const short2 *s) {
    out[0] = arm_dot_acc(u[0], u[0], 7u);
    out[1] = arm_dot_acc(s[0], s[0], 7);
}
