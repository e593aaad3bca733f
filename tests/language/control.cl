/*!
[config]
name: control
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: jumps, switches and the order of evaluation
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

int classify(long n)
{
    int r = 0;
    switch (n) {
        int skipped;
    default: r += 1;
    case 'a' ... 'z': r += 10; break;
    case 1000 ... 100000: skipped = 100; return skipped;
    case 1L << 40: { case -1: r = 1000; }
    }
    return r;
}

int unrolled(int n)
{
    int steps = 0;
    switch (n % 3) do { case 0: steps++; case 2: steps++; case 1: steps++; } while ((n -= 3) > 0);
    return steps;
}

int note(int *log, int digit) { *log = *log * 10 + digit; return digit; }

kernel void test(global int *failed, int one)
{
    CHECK(classify(one) == 11 && classify('m' * one) == 10 && classify(5000 * one) == 100);
    CHECK(classify((long)one << 40) == 1000 && classify(-one) == 1000);
    CHECK(unrolled(7 * one) == 7 && unrolled(9 * one) == 9);

    int log = 0;
    (note(&log, 0) && note(&log, 9)) || note(&log, one) ? note(&log, 2) : note(&log, 9), note(&log, 3);
    CHECK((note(&log, 4) ?: 9) == 4 && sizeof note(&log, 9) == 4 && log == 1234);

    int sum = 0, i = 3;
    goto inside;
    for (; i < 8; i++) {
        switch (i) { case 4: continue; case 5: break; }
        sum += 10;
    inside:
        sum += ({ if (i == 6) goto done; one; });
    }
done:
    CHECK(sum == 22);
    do { if (++i < 9) continue; break; } while (i < 8);
    CHECK(i == 8 && ({ int r = 5; if (one) goto last; r = 0; last: r; }) == 5);
}
