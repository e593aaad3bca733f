package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

class ForcedPlanTest {
    private static final int ITEMS = 1024;
    private static final String SOURCE =
            """
            kernel void k(global int *out, global const int *in, int n) {
                int i = get_global_id(0);
                out[i] = in[i + n] + in[i];
            }
            """;

    @TempDir Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "first_rival",
                "last_rival",
                "loose",
                "general",
                "streaming",
                "large_buffers"
            })
    void otherCodeGivesTheSameResults(String plan) throws IOException {
        assertNotEquals(codeOf("none"), codeOf(plan));
    }

    private String codeOf(String plan) throws IOException {
        try (Device device =
                Device.open("cpu:threads=1,cache=0,plan=" + plan + ",dump=" + folder)) {
            Buffer out = device.allocate(4 * ITEMS);
            Buffer in = device.buffer(IntStream.range(0, ITEMS + 100).toArray());
            device.build(SOURCE).kernel("k").run(Range.of(ITEMS), out, in, 100);
            assertArrayEquals(
                    IntStream.range(0, ITEMS).map(i -> 2 * i + 100).toArray(), out.toIntArray());
        }
        return Files.readString(folder.resolve("k.vector.ll"));
    }

    @Test
    void anUnknownPlanIsRefused() {
        var thrown = assertThrows(ArgumentException.class, () -> Device.open("cpu:plan=best"));
        assertTrue(thrown.getMessage().contains("not 'best'"), thrown.getMessage());
    }
}
