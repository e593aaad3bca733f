package dev.quern.devices.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.spi.NdRange;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Random kernels that read across the ends of their memory, against a model in plain Java. */
class BadReadModelTest {
    private static final int KERNELS = Boolean.getBoolean("quern.full") ? 150 : 6;
    private static final int READS = 4;
    private static final int FIRST_LINE = 5;

    private enum Form {
        /** One {@code vload}, or one element. */
        VECTOR,
        /** Neighbouring elements, which a device may combine. */
        FIELDS,
        /** A counted loop, whose checks a device may hoist. */
        LOOP
    }

    /**
     * One line, on which work-item i adds up {@code count} elements from {@code stride * i +
     * shift}.
     *
     * @param scramble bits of i to flip first
     * @param every only multiples of this read anything
     */
    private record Read(
            Form form,
            String array,
            String indexType,
            int stride,
            int shift,
            int scramble,
            int count,
            int every) {
        static Read random(Random random) {
            Form form = pick(random, Form.values());
            return new Read(
                    form,
                    pick(random, "in", "in", "in", "tile", "own"),
                    pick(random, "int", "uint", "long"),
                    pick(random, 0, 1, 1, 1, -1, 2, 3, 4, 17),
                    random.nextInt(-6, 12),
                    pick(random, 0, 0, 0, 5),
                    form == Form.LOOP ? random.nextInt(40) : pick(random, 1, 1, 2, 3, 4, 8),
                    pick(random, 1, 1, 3));
        }

        String source() {
            String start = "(%s)(i ^ %d) * %d + %d".formatted(indexType, scramble, stride, shift);
            var body = new StringBuilder();
            if (form == Form.LOOP) {
                body.append(
                        "for (int j = 0; j < %d + zero; j++) s += (j + 1) * %s[%s + j];"
                                .formatted(count, array, start));
            } else if (form == Form.VECTOR && count > 1) {
                body.append(
                        "V(%d) v = vload%d(0, %s + (%s));".formatted(count, count, array, start));
                for (int j = 0; j < count; j++)
                    body.append(" s += %d * v.s%d;".formatted(j + 1, j));
            } else {
                for (int j = 0; j < count; j++)
                    body.append(" s += %d * %s[%s + %d];".formatted(j + 1, array, start, j));
            }
            return "if (i %% %d == 0) { %s }".formatted(every, body);
        }

        long index(int item, int element) {
            long start = (long) (item ^ scramble) * stride + shift;
            if (!indexType.equals("uint")) return start + element;
            return form == Form.VECTOR
                    ? Integer.toUnsignedLong((int) start) + element
                    : Integer.toUnsignedLong((int) start + element);
        }
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @OnEveryDevice(everyWidth = true)
    void readsGiveWhatIsInsideAndZeroOutside(String device) {
        try (var t = new Tolerant(device)) {
            for (int seed = 0; seed < KERNELS; seed++)
                check(t, new Random(31L * device.hashCode() + 1_000_003L * seed));
        }
    }

    private static void check(Tolerant t, Random random) {
        int size = pick(random, 1, 2, 4, 4, 8);
        String type =
                List.of("uchar", "ushort", "uint", "ulong")
                        .get(Integer.numberOfTrailingZeros(size));
        int group = pick(random, 16, 20, 64);
        int items = group * random.nextInt(1, 5);
        int length = 4 * random.nextInt(3, items);
        int small = random.nextInt(1, 12);
        List<Read> reads = IntStream.range(0, READS).mapToObj(_ -> Read.random(random)).toList();
        boolean hasTile = reads.stream().anyMatch(read -> read.array().equals("tile"));

        var source =
                new StringBuilder(
                        """
                        #define V(n) %1$s##n
                        kernel void k(global %1$s *in, global int *out, int zero) {
                        int i = get_global_id(0), s = 0; %1$s own[%2$d]; local %1$s tile[%2$d];
                        for (int j = 0; j < %2$d; j++) own[j] = in[j]; %3$s
                        """
                                .formatted(
                                        type,
                                        small,
                                        hasTile
                                                ? "if (get_local_id(0) < %d) tile[i %% %d] = in[i %% %2$d]; barrier(CLK_LOCAL_MEM_FENCE);"
                                                        .formatted(small, group)
                                                : ""));
        // After an update of the result, a device can no longer start the work-item again.
        for (Read read : reads)
            source.append(read.source())
                    .append(random.nextInt(3) == 0 ? " out[i] += s; s = 0;\n" : "\n");
        source.append("out[i] += s; }");

        var bytes = new byte[length * size];
        for (int i = 0; i < length; i++) bytes[i * size] = (byte) random.nextInt(1, 128);
        var expected = new int[items];
        var badLines = new TreeSet<Integer>();
        // The optimiser may spare a line the reads that an earlier one has made.
        var newlyBadLines = new TreeSet<Integer>();
        var badReads = new HashSet<List<?>>();
        for (int line = 0; line < READS; line++) {
            Read read = reads.get(line);
            int end = read.array().equals("in") ? length : small;
            for (int i = 0; i < items; i += read.every()) {
                for (int j = 0; j < read.count(); j++) {
                    long index = read.index(i, j);
                    if (index >= 0 && index < end) {
                        expected[i] += 2 * (j + 1) * bytes[(int) index * size];
                        continue;
                    }
                    badLines.add(FIRST_LINE + line);
                    if (badReads.add(List.of(read.array(), i, index)))
                        newlyBadLines.add(FIRST_LINE + line);
                }
            }
        }

        t.build(source.toString());
        MemoryView in =
                t.rig.ints(MemorySegment.ofArray(bytes).toArray(ValueLayout.JAVA_INT_UNALIGNED));
        MemoryView out = t.rig.ints(new int[items]);
        // The second launch starts with whatever code the first has turned to.
        for (int i = 0; i < 2; i++) t.run(NdRange.of(items).withLocal(group), in, out, 0);
        String context =
                "%d items in groups of %d, %d elements:%n%s"
                        .formatted(items, group, length, source);
        assertArrayEquals(expected, t.rig.read(out), context);
        List<Integer> lines = t.lines();
        assertEquals(
                badLines.stream()
                        .filter(line -> newlyBadLines.contains(line) || lines.contains(line))
                        .toList(),
                lines,
                context);
    }
}
