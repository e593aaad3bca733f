package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Local;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Prerequisites;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The structurizer and the lowering of pointers, on lavapipe against the interpreter. */
@Lavapipe.Tested
class RandomKernelTest {
    private static final int ITEMS = 2 * RandomKernels.GROUP;
    private static final int SCALE = Prerequisites.FULL ? 10 : 1;

    @Test
    void anyControlFlow() {
        compare("", 30, RandomKernels::controlFlow);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
"""
int fuel = y & 15;
do { z = y * 1465 + x; if (y & 32) y = z * 13847; } while (--fuel > 0);
""",
"""
int fuel = 30;
outer: inner: x = x * 4785 + (x >> 3); z = z * 9269 + (x >> 1);
if (z & 0x8000 && --fuel > 0) goto outer;
x = z * 4867;
if (z & 1024 && x & 8) { if (--fuel > 0) goto outer; } else if (--fuel > 0) goto inner;
""",
"""
int fuel = 3;
if (y & 64) goto middle;
top: x++;
middle: z = ((global uint *)a)[lane];
if (get_local_size(0) > 99 && --fuel > 0) goto top;
"""
            })
    void valuesOutliveLoopsThatWorkItemsLeaveApart(String statements) {
        String source = RandomKernels.around(statements);
        try (Device vulkan = Device.open(Lavapipe.device());
                Device debug = Device.open("debug")) {
            assertArrayEquals(run(debug, source, false), run(vulkan, source, false));
        }
    }

    @Test
    void barriersAmongJumps() {
        compare("", 10, RandomKernels::barriers);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-arch=spir -no-8bit-storage=ssbo -no-16bit-storage=ssbo -int8=0 -int16=0",
                "-physical-storage-buffers"
            })
    void anyPointers(String flags) {
        compare(flags, 4, RandomKernels::pointers);
    }

    private static void compare(
            String flags, int count, Function<RandomKernels, String> generator) {
        try (Device vulkan = Device.open(Lavapipe.device("flags=" + flags));
                Device debug = Device.open("debug")) {
            for (int i = 0; i < count * SCALE; i++) {
                long seed = new Random(flags.hashCode()).nextLong() + 7919L * i;
                String source = generator.apply(new RandomKernels(seed));
                boolean passesOneBufferTwice = i % 3 == 2;
                assertArrayEquals(
                        run(debug, source, passesOneBufferTwice),
                        run(vulkan, source, passesOneBufferTwice),
                        source);
            }
        }
    }

    private static int[] run(Device device, String source, boolean passesOneBufferTwice) {
        int words = ITEMS * RandomKernels.SHARE / Integer.BYTES;
        try (Program program = device.build(source, "-cl-std=CL2.0");
                Buffer out = device.buffer(new int[ITEMS]);
                Buffer a = device.buffer(new Random(1).ints(words).toArray());
                Buffer b = device.buffer(new Random(2).ints(words).toArray())) {
            program.kernel("k")
                    .run(
                            Range.of(ITEMS).withLocal(RandomKernels.GROUP),
                            out,
                            a,
                            passesOneBufferTwice ? a : b,
                            Local.bytes(RandomKernels.GROUP * RandomKernels.SHARE));
            return IntStream.concat(
                            IntStream.of(out.toIntArray()),
                            IntStream.concat(
                                    IntStream.of(a.toIntArray()), IntStream.of(b.toIntArray())))
                    .toArray();
        }
    }
}
