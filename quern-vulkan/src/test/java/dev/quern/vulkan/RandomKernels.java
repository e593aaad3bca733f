package dev.quern.vulkan;

import java.util.List;
import java.util.Random;

/**
 * Well-defined programs with one kernel, {@code k(out, a, b, scratch)}, for groups of {@link
 * #GROUP}. Each work-item owns {@link #SHARE} bytes of every buffer and of local memory.
 */
final class RandomKernels {
    static final int GROUP = 16;
    static final int SHARE = 128;

    private static final String HEAD =
            """
            kernel void k(global uint *out, global uchar *a, global uchar *b, local uchar *scratch) {
              uint id = get_global_id(0), lane = get_local_id(0);
              uint x = id * 2654435761u, y = ((global uint *)a)[id * 32], z = 1;
            """;
    private static final List<String> SCALARS =
            List.of("uchar", "char", "ushort", "short", "uint", "int", "ulong");
    private static final List<Integer> SIZES = List.of(1, 1, 2, 2, 4, 4, 8);

    private final Random random;
    private final StringBuilder text = new StringBuilder();

    RandomKernels(long seed) {
        random = new Random(seed);
    }

    @SuppressWarnings("AnnotateFormatMethod") // Some formats are picked at random.
    private void line(String format, Object... arguments) {
        text.append(format.formatted(arguments)).append('\n');
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private String variable() {
        return pick("x", "y", "z");
    }

    private String test() {
        return "(%s >> %d & 3) < %d"
                .formatted(variable(), random.nextInt(24), 1 + random.nextInt(3));
    }

    private void mix() {
        line(
                "%s = %s * %du + (%s >> %d);",
                variable(),
                variable(),
                random.nextInt(9999) * 2 + 3,
                variable(),
                random.nextInt(9));
    }

    /** A kernel that runs these statements on {@code x}, {@code y} and {@code z}. */
    static String around(String statements) {
        return HEAD + statements + "out[id] = x ^ y ^ z; }";
    }

    /** Jumps of any shape, on conditions that differ between work-items. */
    String controlFlow() {
        text.append(HEAD);
        tangle("t", 3 + random.nextInt(random.nextInt(4) == 0 ? 30 : 12));
        line("out[id] = x ^ y ^ z; }");
        return text.toString();
    }

    private void tangle(String name, int blocks) {
        line("{ int fuel = 30;");
        for (int i = 0; i < blocks; i++) {
            line("%s%d:", name, i);
            mix();
            if (random.nextInt(3) == 0) line("((global uint *)b)[id * 32 + %d] += x;", i);
            switch (random.nextInt(6)) {
                case 0 -> {}
                case 1 -> {
                    line("switch (%s >> 5 & 7) {", variable());
                    for (int value = 0; value < 4; value++) {
                        line("case %d:", value);
                        if (random.nextBoolean()) mix();
                        line(pick("", "break;", jump(name, i, blocks)));
                    }
                    line("; }");
                }
                case 2 ->
                        line(
                                "if (%s && %s) %s else %s",
                                test(), test(), jump(name, i, blocks), jump(name, i, blocks));
                default -> line("if (%s) %s", test(), jump(name, i, blocks));
            }
        }
        line("%s%d:; }", name, blocks);
    }

    private String jump(String name, int from, int blocks) {
        int to = random.nextInt(blocks + 1);
        return (to > from ? "{ goto %s%d; }" : "{ if (--fuel > 0) goto %s%d; }")
                .formatted(name, to);
    }

    /** Jumps that the whole group takes, among barriers and tangles in which work-items part. */
    String barriers() {
        text.append(HEAD);
        line(
                "local uint *shared = (local uint *)scratch; uint u = get_group_id(0) * 77 + 5; int rounds = 5;");
        int blocks = 2 + random.nextInt(4);
        for (int i = 0; i < blocks; i++) {
            line("u%d:", i);
            tangle("t" + i + "_", 1 + random.nextInt(4));
            line("shared[lane] = x; barrier(CLK_LOCAL_MEM_FENCE);");
            line(
                    "y += shared[(lane + %d) %% %d]; u = u * 31 + shared[3]; barrier(CLK_LOCAL_MEM_FENCE);",
                    1 + random.nextInt(GROUP), GROUP);
            line("if ((u >> 9 & 1) && --rounds > 0) goto u%d;", random.nextInt(blocks + 1));
        }
        line("u%d: out[id] = x ^ y ^ z; }", blocks);
        return text.toString();
    }

    /** Accesses of every width and alignment, through pointers that move between all spaces. */
    String pointers() {
        line(
                "constant uchar table[%d] __attribute__((aligned(128))) = {%d, 2, 3, [40] = 9, 250, [101] = 77};",
                SHARE, random.nextInt(256));
        line(
                "constant uchar other[%d] __attribute__((aligned(128))) = {[7] = 1, [64] = 200, 13};",
                SHARE);
        line("constant uchar *constant tables[2] = {table, other};");
        line(
                "__attribute__((noinline)) uchar *choose(uint c, uchar *p, uchar *q) { return c & 16 ? p : q; }");
        line(
                "__attribute__((noinline)) uint touch(uchar *p, uint x) { uint y = x, z = 3; uchar own[%d] __attribute__((aligned(128))) = {1};",
                SHARE);
        for (int i = 0; i < 3; i++) access(pick("p", "own", "choose(x, p, own)"), "");
        line("return x + y + z; }");
        text.append(HEAD);
        line(
                "uchar c[%1$d] __attribute__((aligned(128))) = {5}, d[%1$d] __attribute__((aligned(128))) = {6};",
                SHARE);
        line("a += id * %1$d; b += id * %1$d; scratch += lane * %1$d;", SHARE);
        line("for (int i = 0; i < %d; i++) ((local uint *)scratch)[i] = x + i;", SHARE / 4);
        line("uchar *p = %s, *q = %s, *kept[2] = {%s, %s};", base(), base(), base(), base());
        for (int i = 0; i < 12; i++) step();
        line("for (int i = 0; i < %d; i++) z = z * 3 + c[i] + 5 * d[i] + 7 * scratch[i];", SHARE);
        line("out[id] = x ^ y ^ z; }");
        return text.toString();
    }

    private String base() {
        return "(uchar *)" + pick("a", "b", "scratch", "c", "d");
    }

    private String pointer() {
        return pick("p", "q", "kept[x >> 7 & 1]", base());
    }

    private void step() {
        switch (random.nextInt(12)) {
            case 0 ->
                    line("if (%s) %s = %s;", test(), pick("p", "q", "kept[y >> 3 & 1]"), pointer());
            case 1 -> line("p = choose(%s, %s, %s);", variable(), pointer(), pointer());
            case 2 -> line("z += touch(%s, y);", pointer());
            case 3 -> line("q = (uchar *)((size_t)(%s + 9) & ~(size_t)15);", pointer());
            case 4 ->
                    line(
                            "z += (%1$s == %2$s) + 2 * (to_local(%1$s) != 0) + 4 * (%1$s - 1 < %1$s + (x & 3));",
                            pointer(), pointer());
            case 5 ->
                    line(
                            "for (uchar *r = %s, *end = r + (x & 7); r != end; r++) y += (*r)++;",
                            pointer());
            case 6 -> access(pick("table", "tables[y >> 4 & 1]"), "constant");
            case 7 ->
                    line(
                            "{ typedef struct { uchar v[%d]; } S; S s = *(S *)(%s + 3); *(S *)(%s + %d) = s; }",
                            1 + random.nextInt(60), pointer(), pointer(), random.nextInt(60));
            default -> access(pointer(), "");
        }
    }

    private void access(String pointer, String space) {
        int kind = random.nextInt(SCALARS.size());
        int lanes = List.of(1, 1, 1, 2, 3, 4, 8, 16).get(random.nextInt(8));
        int size = SIZES.get(kind) * (lanes == 3 ? 4 : lanes);
        String type = SCALARS.get(kind) + (lanes == 1 ? "" : lanes);
        boolean isPacked = size <= 32 && random.nextInt(3) == 0;
        String index =
                random.nextBoolean()
                        ? "(" + variable() + " >> 8)"
                        : String.valueOf(random.nextInt(99));
        line("{ typedef struct %s { %s v; } S;", isPacked ? "__attribute__((packed))" : "", type);
        line(
                "%1$s S *s = (%1$s S *)(%2$s + %3$s %% %4$d * %5$d);",
                space, pointer, index, isPacked ? SHARE - size : SHARE / size, isPacked ? 1 : size);
        line("%s v = s->v;", type);
        if (space.isEmpty())
            line(
                    "s->v = %s;",
                    pick(
                                    "v + (%1$s)x",
                                    "(%1$s)y",
                                    "rotate(v, (%1$s)z)",
                                    "add_sat(v, (%1$s)y)",
                                    "clz(v) - popcount(v)",
                                    "v %% (%1$s)7",
                                    "max(v, (%1$s)x)")
                            .replace("(%1$s)", "(%1$s)(%2$s)")
                            .formatted(type, SCALARS.get(kind)));
        line(
                "%s += %s; }",
                variable(), lanes == 1 ? "v" : "v.s0 + 3 * v.s" + Integer.toHexString(lanes - 1));
    }
}
