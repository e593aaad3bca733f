package dev.quern.bench.scaling;

/** A way in which a program can be large. */
enum Shape {
    /** Kernels of the usual kind. A hundred have the size of the largest darktable program. */
    KERNELS(100),
    ELSE_IF(1000),
    SWITCH(1000),
    IFS(1000),
    LOOPS(300),
    SUM(2000),
    CONDITION(1000),
    CONDITIONALS(1000),
    STATEMENTS(2000),
    VARIABLES(2000),
    TABLE(50_000),
    PRIVATE_TABLE(2000),
    CALLS(1000),
    CALL_CHAIN(100),
    MACROS(5000);

    private static final String TYPICAL =
            """
            typedef struct { float4 gain; float curve[4]; int radius; } Settings#;
            float4 grade#(float4 v, constant Settings# *s) {
                float4 t = clamp(v * s->gain, 0.0f, 1.0f);
                for (int i = 0; i < 4; i++) t = mad(t, v, (float4)(s->curve[i]));
                return t.x > 0.5f ? sqrt(t) : (float4)(t.zyx * #.0f, t.w);
            }
            kernel void filter#(global const float4 *in, global float4 *out, constant Settings# *s, int width, int height) {
                const int x = get_global_id(0), y = get_global_id(1);
                if (x >= width || y >= height) return;
                float4 sum = 0.0f;
                float total = 0.0f;
                for (int j = -s->radius; j <= s->radius; j++) {
                    for (int i = -s->radius; i <= s->radius; i++) {
                        float4 near = in[clamp(y + j, 0, height - 1) * width + clamp(x + i, 0, width - 1)];
                        float weight = exp(-dot(near - in[y * width + x], near) / (1.0f + i * i + j * j));
                        sum += weight * grade#(near, s);
                        total += weight;
                    }
                }
                out[y * width + x] = total > 0.0f ? sum / total : grade#(in[y * width + x], s);
            }
            """;

    /** The number of repeats in the smaller of the two programs that are compared. */
    final int baseSize;

    Shape(int baseSize) {
        this.baseSize = baseSize;
    }

    String program(int n) {
        return switch (this) {
            case KERNELS -> repeat(TYPICAL, n);
            case ELSE_IF -> kernel(repeat("if (p[#] == x) y = p[x + #] * 3; else\n", n) + ";");
            case SWITCH ->
                    kernel("switch (x) {" + repeat("case #: y = p[y + #]; break;\n", n) + "}");
            case IFS -> kernel(repeat("if (p[#] > y) { p[x] = y; y += #; }\n", n));
            case LOOPS -> kernel(repeat("for (int i = 0; i < x; i++) y += p[i + #];\n", n));
            case SUM -> kernel("y = y" + repeat(" + p[#]\n", n) + ";");
            case CONDITION -> kernel("y = x" + repeat(" && p[#] > y\n", n) + ";");
            case CONDITIONALS -> kernel("y =" + repeat(" p[#] == x ? p[x + #] :\n", n) + " y;");
            case STATEMENTS -> kernel(repeat("p[x + #] += y; y ^= p[#];\n", n));
            case VARIABLES ->
                    kernel(
                            repeat("int v# = p[#]; if (v# < x) v# = x;\n", n)
                                    + repeat("y = y * 3 + v#;\n", n));
            case TABLE ->
                    "constant int t[] = {" + repeat("# * 7,\n", n) + "};" + kernel("y = t[x];");
            case PRIVATE_TABLE -> kernel("int t[] = {" + repeat("x * #,\n", n) + "}; y = t[y];");
            case CALLS ->
                    repeat("int f#(int a) { return a < # ? a * a : a / 3; }\n", n)
                            + kernel(repeat("y = f#(y);\n", n));
            case CALL_CHAIN ->
                    "int f0(int a) { return a; }\n"
                            + repeat("int f#(int a) { return f@(a) * a + #; }\n", n)
                            + kernel("y = f" + n + "(y);");
            case MACROS ->
                    repeat("%:define M#(a) ((a) * 3 ^ #)\n", n) + kernel(repeat("y = M#(y);\n", n));
        };
    }

    private static String kernel(String body) {
        return "kernel void k(global int *p, int x) {\nint y = p[x];\n" + body + "\n*p = y;\n}\n";
    }

    /** Copies of a text, in which {@code #} counts from 1 and {@code @} from 0. */
    private static String repeat(String text, int n) {
        var all = new StringBuilder();
        for (int i = 1; i <= n; i++)
            all.append(
                    text.replace("#", Integer.toString(i)).replace("@", Integer.toString(i - 1)));
        return all.toString();
    }
}
