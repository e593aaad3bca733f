package dev.quern.vulkan;

import java.util.Random;

/**
 * Well-defined programs with one kernel, {@code k(out)}, that call sub-group functions in nested
 * branches and loops. Those may differ between work-items, between sub-groups or between groups.
 */
final class SubGroupKernels {
    static final int MAX_ITEMS = 128;

    /** Those that are sure to take a branch together, fewest first. */
    private enum Agreement {
        NONE("x"),
        SUB_GROUP("s"),
        GROUP("g");

        /** The variable that has one value among them. */
        final String variable;

        Agreement(String variable) {
            this.variable = variable;
        }
    }

    private final Random random;
    private final StringBuilder text = new StringBuilder();

    SubGroupKernels(long seed) {
        random = new Random(seed);
    }

    String source(int size) {
        line("__attribute__((intel_reqd_sub_group_size(" + size + ")))");
        line("kernel void k(global uint *out) {");
        line("local uint shared[" + MAX_ITEMS + "];");
        line(
                """
                uint id = get_global_linear_id(), item = get_local_linear_id();
                uint items = get_local_size(0) * get_local_size(1);
                uint lane = get_sub_group_local_id(), lanes = get_sub_group_size();
                uint g = get_group_id(0) * 7919 + 12345, s = g * 31 + get_sub_group_id() * 2654435761u;
                uint x = id * 2246822519u + lane * get_num_sub_groups() + get_max_sub_group_size();
                """);
        statements(Agreement.GROUP, 3);
        // Nothing waits for the whole group from here on.
        Agreement rest = random.nextBoolean() ? Agreement.SUB_GROUP : Agreement.NONE;
        line("if (" + test(rest) + ") { out[id] = ~x; return; }");
        statements(rest, 1);
        line("out[id] = x; }");
        return text.toString();
    }

    private void line(String line) {
        text.append(line).append('\n');
    }

    private String pick(String choices) {
        String[] words = choices.split(" ", -1);
        return words[random.nextInt(words.length)];
    }

    private String test(Agreement among) {
        return "(" + among.variable + " >> " + (4 + random.nextInt(20)) + " & 3) == 0";
    }

    private void statements(Agreement here, int depth) {
        for (int count = 1 + random.nextInt(2); count > 0; count--) {
            Agreement inner = Agreement.values()[random.nextInt(here.ordinal() + 1)];
            if (random.nextInt(3) == 0) inner = here;
            switch (depth == 0 ? 2 : random.nextInt(3)) {
                case 0 -> branch(inner, depth);
                case 1 -> loop(inner, depth);
                default -> operation(here);
            }
        }
    }

    private void branch(Agreement among, int depth) {
        line("if (!(" + test(among) + ")) {");
        statements(among, depth - 1);
        line("} else {");
        if (random.nextBoolean()) statements(among, depth - 1);
        line("}");
    }

    private void loop(Agreement among, int depth) {
        String v = among.variable;
        line("for (uint n = " + v + " >> " + random.nextInt(20) + " & 3; n < 4; n++) {");
        line(v + " = " + v + " * 1664525 + 1013904223;");
        if (random.nextBoolean()) line("if (" + test(among) + ") " + pick("break; continue;"));
        statements(among, depth - 1);
        if (random.nextBoolean()) line("if (" + test(among) + ") break;");
        line("}");
    }

    private void operation(Agreement here) {
        int choice = random.nextInt(4 * here.ordinal() + 4);
        String type = pick("char uchar short ushort int uint long ulong float");
        boolean isFloat = type.equals("float");
        // Floats are small whole numbers, which any order sums exactly.
        String value = isFloat ? "(float)((int)x >> 24)" : "(" + type + ")(x * 0x100000003ul)";
        String kind = pick("reduce_ scan_inclusive_ scan_exclusive_");
        String plain = pick("add min max");
        String any = isFloat ? plain : pick("add min max mul and or xor");
        String other = "(x >> 7) % lanes";
        switch (choice) {
            case 0 -> use(type, "sub_group_non_uniform_" + kind + any + "(" + value + ")");
            case 1 ->
                    use(
                            type,
                            "sub_group_clustered_reduce_%s(%s, %s)"
                                    .formatted(any, value, pick("1 2 4 8")));
            case 2 -> use("uint", "sub_group_ballot(x & 64).x + sub_group_broadcast_first(x)");
            case 3 ->
                    use(
                            "int",
                            "sub_group_non_uniform_%slogical_%s(x & 96)"
                                    .formatted(kind, pick("and or xor")));
            case 4, 5 -> use(type, "sub_group_" + kind + plain + "(" + value + ")");
            case 6 -> use(type, "sub_group_shuffle(" + value + ", " + other + ")");
            case 7 -> share("sub_group_barrier", "item - lane + " + other);
            case 8, 9 -> share("barrier", "(x >> 7) % items");
            default -> use("uint", "work_group_" + kind + plain + "(x)");
        }
    }

    private void use(String type, String call) {
        String bits = type.equals("float") ? "as_uint(" + call + " + 0.5f)" : call;
        line("{ ulong r = " + bits + "; x = x * 747796405 + (uint)r + (uint)(r >> 32) * 3; }");
    }

    private void share(String barrier, String source) {
        line("shared[item] = x; " + barrier + "(CLK_LOCAL_MEM_FENCE);");
        line("x += 5 * shared[" + source + "]; " + barrier + "(CLK_LOCAL_MEM_FENCE);");
    }
}
