package dev.quern.vulkan;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import java.util.Arrays;
import java.util.List;

/** A kernel that evaluates expressions of {@code x} and {@code y}, which have the type T. */
final class Expressions {
    private final Device device;
    private final Kernel kernel;
    private final int count;

    /** The results are rounded to {@code result}. The operands' encodings are m and n. */
    Expressions(Device device, String options, Real operands, Real result, List<String> texts) {
        this.device = device;
        count = texts.size();
        var source = new StringBuilder(operands.macros());
        source.append(
                """
                kernel void k(global const ulong *ms, global const ulong *ns, global ulong *out) {
                    size_t i = get_global_id(0);
                    ulong m = ms[i], n = ns[i];
                    T x = DECODE(m), y = DECODE(n);
                    int integer;
                #undef T
                #undef T2
                #undef DECODE
                #undef ENCODE
                """);
        source.append(result.macros());
        for (int i = 0; i < count; i++)
            source.append(
                    "out[i + %d * get_global_size(0)] = ENCODE(%s);\n".formatted(i, texts.get(i)));
        kernel = device.build(source + "}", options).kernel("k");
    }

    Expressions(Device device, String options, Real type, String... texts) {
        this(device, options, type, type, List.of(texts));
    }

    /** The encoded results, by expression and then by operands. */
    long[][] evaluate(long[] xs, long[] ys) {
        int n = xs.length;
        try (Buffer x = device.buffer(xs);
                Buffer y = device.buffer(ys);
                Buffer out = device.buffer(new long[count * n])) {
            kernel.run(Range.of(n), x, y, out);
            long[] all = out.toLongArray();
            var results = new long[count][];
            Arrays.setAll(results, i -> Arrays.copyOfRange(all, i * n, (i + 1) * n));
            return results;
        }
    }
}
