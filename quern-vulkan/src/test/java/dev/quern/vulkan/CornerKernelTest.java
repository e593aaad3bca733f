package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** The kernels of corners.cl give the same results on lavapipe as in the interpreter. */
@Lavapipe.Tested
class CornerKernelTest {
    private static final int ITEMS = 1024;
    private static final String FILE =
            "quern-vulkan/src/test/resources/dev/quern/vulkan/corners.cl";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-arch=spir -int8=0 -int16=0 -no-16bit-storage=ssbo -sub-groups=0",
                "-physical-storage-buffers"
            })
    void agreeWithTheDebugDevice(String flags) throws IOException {
        String source = Source.read(Checkout.ROOT.resolve(FILE)).text();
        List<String> kernels =
                Pattern.compile("kernel void (\\w+)")
                        .matcher(source)
                        .results()
                        .map(match -> match.group(1))
                        .toList();
        assertFalse(kernels.isEmpty());
        try (Device vulkan = Device.open(Lavapipe.device("flags=" + flags));
                Device debug = Device.open("debug")) {
            Program expected = debug.build(source, "-cl-std=CL2.0");
            Program actual = vulkan.build(source, "-cl-std=CL2.0");
            assertAll(
                    kernels.stream()
                            .map(name ->
                                    () ->
                                            assertArrayEquals(
                                                    run(debug, expected, name),
                                                    run(vulkan, actual, name),
                                                    name)));
        }
    }

    private static int[] run(Device device, Program program, String kernel) {
        Buffer out = device.buffer(new int[ITEMS]);
        Buffer in = device.buffer(new Random(1).ints(ITEMS, 0, 1 << 30).toArray());
        program.kernel(kernel).run(Range.of(ITEMS).withLocal(ITEMS), out, in);
        return out.toIntArray();
    }
}
