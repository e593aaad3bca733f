// Intel's block reads and writes on buffers and local memory. Element k of every lane comes before
// element k + 1 of any.

#if N == 1
#define EACH_ELEMENT(action) action(0, data)
#else
#define FIRST_2(action) action(0, data.s0) action(1, data.s1)
#define FIRST_4(action) FIRST_2(action) action(2, data.s2) action(3, data.s3)
#define FIRST_8(action) \
    FIRST_4(action) action(4, data.s4) action(5, data.s5) action(6, data.s6) action(7, data.s7)
#define FIRST_16(action) \
    FIRST_8(action) action(8, data.s8) action(9, data.s9) action(10, data.sa) action(11, data.sb) \
    action(12, data.sc) action(13, data.sd) action(14, data.se) action(15, data.sf)
#define EACH_ELEMENT(action) CONCAT(FIRST_, N)(action)
#endif

#define PLACE(k) block[k * get_max_sub_group_size() + get_sub_group_local_id()]

#if IS_WRITE
#define WRITE(k, element) PLACE(k) = element;

void NAME(SPACE S *block, T data) {
    EACH_ELEMENT(WRITE)
}
#else
#define READ(k, element) element = PLACE(k);

T NAME(const SPACE S *block) {
    T data = 0;
    EACH_ELEMENT(READ)
    return data;
}
#endif
