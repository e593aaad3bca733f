/*!
[config]
name: initialisers
kernel_name: test
dimensions: 1
global_size: 1 0 0

[test]
name: designators, left-out braces and addresses
arg_in: 0 buffer int[1] 0
arg_in: 1 int 1
arg_out: 0 buffer int[1] 0
!*/

#include "check.h"

typedef struct { int x, y; } Point;
typedef struct { Point ends[2]; char name[4]; } Line;
typedef union { uchar bytes[4]; uint word; } Word;

constant Line lines[] = {1, 2, 3, 4, "abc", [2].ends[1].y = 9, "wxyz", {.name[1] = 'q'}};
constant int ranges[8] = {[1 ... 5] = 7, [3] = 1, 2};
constant int *constant middle = &ranges[4] - 1;
constant char *constant names[] = {"zero", "o" "ne"};
#define TEN(s) s s s s s s s s s s
constant struct { char text[2004]; int after; } page = {TEN(TEN(TEN("ab"))), 7};
constant float4 rows[] = {2.0f, (float4)(1, 2, 3, 4) * 2};

kernel void test(global int *failed, int one)
{
    CHECK(sizeof lines == 4 * sizeof(Line) && lines[one - 1].ends[1].x == 3);
    CHECK(lines[one].name[0] == 0 && lines[2].ends[one].y == 9 && lines[2 * one].name[3] == 'z');
    CHECK(lines[3].name[one] == 'q');
    CHECK(ranges[one] == 7 && middle[one - 1] == 1 && middle[one] == 2 && ranges[6 * one] == 0);
    CHECK(names[one][2] == 'e' && names[one][3] == 0);
    CHECK(page.text[1999 * one] == 'b' && page.text[2003 * one] == 0 && page.after == 7);
    char copy[] = TEN(TEN(TEN("cd")));
    CHECK(sizeof copy == 2001 && copy[1998 * one] == 'c' && copy[2000 * one] == 0);
    CHECK(rows[one - 1].w == 2 && rows[one].w == 8);

    Point p = {.y = one};
    Line line = {p, {one, 5}};
    CHECK(line.ends[0].y == 1 && line.ends[1].y == 5 && line.name[3] == 0);
    p = (Point){p.y, p.x};
    CHECK(p.x == 1 && p.y == 0);

    Word word = {.word = -one, .bytes[1] = 2};
    CHECK(word.bytes[1] == 2);

    for (int i = 0; i < 2; i++) {
        int fresh[70] = {1, 2};
        int *literal = (int[]){i, 0};
        CHECK(fresh[one] == 2 && fresh[69 * one] == 0 && literal[0] == i && literal[one] == 0);
        fresh[one] = fresh[69 * one] = literal[one] = 9;
    }
}
