package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** A launch that outgrows the caches streams what it only writes. */
@EnabledOnOs(architectures = {"amd64", "x86_64"})
class StreamingTest {
    private static final int LARGE = 6 << 20;
    private static final String STREAMS = "movnt";

    @TempDir Path dump;

    @Test
    void alignedAndUnalignedOutputsAreRight() throws IOException {
        try (Device device = open()) {
            Kernel kernel = build(device, "out[i + shift] = in[i] + 7;");
            Buffer in = device.buffer(IntStream.range(0, LARGE).toArray());
            for (int shift : new int[] {128, 129}) {
                Buffer out = device.buffer(new int[LARGE + shift]);
                kernel.run(Range.of(LARGE), in, out, shift);
                assertTrue(assembly().contains(STREAMS));
                int[] expected =
                        IntStream.range(-shift, LARGE).map(i -> i < 0 ? 0 : i + 7).toArray();
                assertArrayEquals(expected, out.toIntArray());
            }
            Buffer tooShort = device.buffer(new int[LARGE + 127]);
            var fault =
                    assertThrows(
                            LaunchException.class,
                            () -> kernel.run(Range.of(LARGE), in, tooShort, 128));
            assertEquals(new WorkItem(LARGE - 1, 0, 0), fault.badAccess().workItem());
        }
    }

    @Test
    void nothingIsStreamedThatIsReadOrThatFitsTheCaches() throws IOException {
        try (Device device = open()) {
            Buffer in = device.buffer(new int[LARGE]);
            Buffer out = device.buffer(new int[LARGE]);
            build(device, "out[i] += in[i];").run(Range.of(LARGE), in, out, 0);
            assertFalse(assembly().contains(STREAMS));
            build(device, "out[i] = in[i];").run(Range.of(1 << 16), in, out, 0);
            assertFalse(assembly().contains(STREAMS));
        }
    }

    private Device open() {
        return Device.open("cpu:cache=0,lanes=16,dump=" + dump);
    }

    private static Kernel build(Device device, String body) {
        return device.build(
                        "kernel void k(global int *in, global int *out, int shift) {"
                                + "int i = get_global_id(0);"
                                + body
                                + "}")
                .kernel("k");
    }

    private String assembly() throws IOException {
        return Files.readString(dump.resolve("k.s"));
    }
}
