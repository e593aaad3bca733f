// Copies between global and local memory. Each work-item does its share before it returns.

// A vector of three is copied as one of four.
#if N == 3
#define ELEMENT CONCAT(S, 4)
#else
#define ELEMENT T
#endif

// The stride applies to the side in global memory.
static void copy_share(SPACE ELEMENT *to, const SOURCE_SPACE ELEMENT *from, size_t count, size_t stride) {
    size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    for (size_t i = get_local_linear_id(); i < count; i += items) {
#if IS_GATHER
        to[i] = from[i * stride];
#else
        to[i * stride] = from[i];
#endif
    }
}

event_t async_work_group_copy(SPACE T *to, const SOURCE_SPACE T *from, size_t count, event_t event) {
    copy_share((SPACE ELEMENT *)to, (const SOURCE_SPACE ELEMENT *)from, count, 1);
    return event;
}

event_t async_work_group_strided_copy(
    SPACE T *to, const SOURCE_SPACE T *from, size_t count, size_t stride, event_t event) {
    copy_share((SPACE ELEMENT *)to, (const SOURCE_SPACE ELEMENT *)from, count, stride);
    return event;
}
