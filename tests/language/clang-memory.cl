/*!
[config]
name: clang's builtins on memory, and its hints
global_size: 1 0 0

[test]
name: copies and fills of any size
kernel_name: bytes
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer char[8] repeat 7
arg_out: 0 buffer int[1] 0

[test]
name: strings
kernel_name: strings
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer char[8] repeat 7
arg_out: 0 buffer int[1] 0

[test]
name: non-temporal and half accesses
kernel_name: accesses
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer char[8] repeat 7
arg_out: 0 buffer int[1] 0

[test]
name: hints and queries
kernel_name: queries
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_in: 2 buffer char[8] repeat 7
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

typedef struct {
    short a[2];
    int b;
} Pair;

kernel void bytes(global int *failed, int one, global char *buffer)
{
    char own[8] = {0};
    local char shared[8];
    __builtin_memcpy(buffer, "abcdefgh", 8 * one);
    CHECK(*(global char *)(buffer + 7) == 'h' && __builtin_memcmp(buffer, "abcdefgi", 8 * one) < 0);
    __builtin_memmove(buffer + 2, buffer, 5 * one);
    CHECK(__builtin_memcmp(buffer, "ababcdeh", 8) == 0);
    __builtin_memmove(buffer, buffer + 3, 4 * one);
    CHECK(__builtin_bcmp(buffer, "bcdecdeh", 8) == 0);
    __builtin_memmove(buffer + 1, buffer, 6);
    CHECK(__builtin_memcmp(buffer, "bbcdecdh", 8) == 0);
    __builtin_memset(shared, 0x180, 7 + one);
    __builtin_memcpy_inline(own, shared, 3);
    __builtin_memset_inline(own + 4, 1, 2);
    __builtin_bzero(own, one);
    __builtin_bcopy(buffer, own + 7, one);
    __builtin_memcpy(own, buffer, one - 1);
    CHECK_LANES(vload8(0, own), (char8)(0, -128, -128, 0, 1, 1, 0, 'b'));
    CHECK(__builtin_memcmp(own + 1, own + 4, one) > 0);
    CHECK(__builtin_mempcpy(own, shared, 2 * one) == own + 2);
    CHECK(__builtin_memchr(own, 1, 8) == own + 4 && !__builtin_memchr(own, 1, 4 * one));
}

kernel void strings(global int *failed, int one, global char *buffer)
{
    char text[__builtin_strlen("twelve bytes")];
    CHECK(sizeof text == 12 && __builtin_strlen("abc" + one) == 2);
    __builtin_strncat(__builtin_strcat(__builtin_strcpy(text, "ab"), "Cab"), "xyz", one);
    CHECK(__builtin_strcmp(text, "abCabx") == 0 && __builtin_strcmp(text, "abC") > 0);
    CHECK(__builtin_strncmp(text, "abD", 2) == 0 && __builtin_strcasecmp(text, "ABcABX") == 0);
    CHECK(__builtin_strchr(text, 'b') == text + 1 && __builtin_strrchr(text, 'b') == text + 4);
    CHECK(__builtin_strchr(text, 0) == text + 6 && !__builtin_strchr(text, 'q'));
    CHECK(__builtin_strstr(text, "abx") == text + 3 && !__builtin_strstr(text, "xy"));
    CHECK(__builtin_strspn(text, "ba") == 2 && __builtin_strcspn(text, "x") == 5);
    CHECK(__builtin_strpbrk(text, "xC") == text + 2);
    CHECK(__builtin_stpncpy(buffer, "ab", 4) == buffer + 2 && __builtin_memcmp(buffer, "ab\0\0\7", 5) == 0);
}

kernel void accesses(global int *failed, int one, global char *buffer)
{
    global float2 *pairs = (global float2 *)buffer;
    __builtin_nontemporal_store((float2)(one, 3), pairs);
    __builtin_nontemporal_store(2 * __builtin_nontemporal_load(pairs), pairs);
    CHECK_LANES(*pairs, (float2)(2, 6));
    __builtin_nontemporal_store(2.75f * one, (global int *)buffer);
    CHECK(__builtin_nontemporal_load((global const int *)buffer) == 2);
    __builtin_store_halff(1.5f * one, (global half *)buffer);
    CHECK(*(global ushort *)buffer == 0x3e00);
#ifdef cl_khr_fp64
    CHECK(__builtin_load_half((global half *)buffer) == 1.5);
#endif
}

kernel void queries(global int *failed, int one, global char *buffer)
{
    int count = 0;
    Pair pair = __builtin_bit_cast(Pair, 0x500030002L * one);
    CHECK(pair.a[1] == 3 && pair.b == 5 && __builtin_bit_cast(int2, pair).x == 0x30002);
    CHECK(__builtin_bit_cast(float, 0x3f800000 * one) == 1);
    __builtin_prefetch(buffer + 1000 * ++count, 1, 3);
    CHECK(__builtin_expect(1L << 40, ++count) == 1L << 40 && count == 2);
    CHECK(__builtin_launder(buffer) == buffer && __builtin_annotation(one, "note") == 1);
    CHECK(*__builtin_addressof(count) == 2 && __builtin_flt_rounds() == 1);
    CHECK(__builtin_object_size(&pair.a[1], 0) == 6 && __builtin_object_size(&pair.a[1], 1) == 2);
    CHECK(__builtin_object_size(buffer, 0) == (size_t)-1 && __builtin_object_size(buffer, 2) == 0);
    CHECK(__builtin_classify_type(pair) == 12 && __builtin_classify_type(1.f) == 8);
    CHECK(__builtin_LINE() == __LINE__ && __builtin_FUNCTION()[1] == 'u' && __builtin_constant_p("a"));
    CHECK(__builtin_strcmp(__builtin_FILE_NAME(), __FILE_NAME__) == 0);
    if (one != 1) __builtin_trap();
}
