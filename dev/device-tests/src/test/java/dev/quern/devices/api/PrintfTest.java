package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.source.BuildException;

import org.junit.jupiter.api.Test;

import java.util.List;

class PrintfTest {
    private static StringBuilder capture(Device device) {
        var output = new StringBuilder();
        device.setPrintfOutput(output);
        return output;
    }

    /** The expected text is what Intel's CPU runtime prints. */
    @OnEveryDevice
    void conversionsFlagsAndVectors(Device device) {
        String source =
                """
                kernel void k() {
                    printf("%d|%5i|%-5u|%05x|%#o|%+d|% d|%c|%%\\n", -7, 42, 42u, 255, 8, 3, 3, 'q');
                    printf("%hhd|%hu|%ld|%lX|%.5d\\n", (char)-3, (ushort)65535, LONG_MIN, 0xabcdef0123UL, 12);
                    printf("%f|%.2f|%10.3e|%G|%g|%a\\n", 1.5f, 0.125f, 12345.678, 1e-10, 100000.0f, 0.75f);
                    printf("%f|%E|%5.1f\\n", INFINITY, -INFINITY, NAN);
                    printf("%s|%8s|%-8s|%.3s\\n", "text", "right", "left", "shortened");
                    printf("%2.2v4hlf|%#v4hhx|%v2hd\\n",
                           (float4)(1, 2, 3, 4), (uchar4)(0xFA, 0xFB, 0xFC, 0xFD), (short2)(-1, 2));
                }
                """;
        StringBuilder output = capture(device);
        Kernel kernel = kernel(device, source);
        kernel.run(Range.of(1));
        assertEquals(
                """
                -7|   42|42   |000ff|010|+3| 3|q|%
                -3|65535|-9223372036854775808|ABCDEF0123|00012
                1.500000|0.12| 1.235e+04|1E-10|100000|0x1.8p-1
                inf|-INF|  nan
                text|   right|left    |sho
                1.00,2.00,3.00,4.00|0xfa,0xfb,0xfc,0xfd|-1,2
                """,
                output.toString());
        assertEquals(List.of(), kernel.program().diagnostics());
    }

    @OnEveryDevice
    void oddVectorsKeepTheArgumentsAfterThemInPlace(Device device) {
        String source =
                """
                kernel void k() {
                    printf("%v3hld|%v2lu|%.1v2lf|%v3hhd|%d µs", (int3)(1, -2, 3), (ulong2)(1, -1),
                           (double2)(0.25, 8), (char3)(-1, 0, 1), 9);
                }
                """;
        StringBuilder output = capture(device);
        kernel(device, source).run(Range.of(1));
        assertEquals("1,-2,3|1,18446744073709551615|0.2,8.0|-1,0,1|9 µs", output.toString());
    }

    @OnEveryDevice
    void stringsAndFormatsMayBeChosenAtRunTime(Device device) {
        String source =
                """
                constant char names[3][6] = {"zero", "one", "two"};
                void say(constant char *format, int i) { printf(format, names[i], i % 2 ? "odd" : "even"); }
                kernel void k() {
                    int i = get_global_id(0);
                    say(i == 2 ? "%s too is %s\\n" : "%s is %s\\n", i);
                }
                """;
        StringBuilder output = capture(device);
        kernel(device, source).run(Range.of(3));
        assertEquals(
                List.of("one is odd", "two too is even", "zero is even"),
                output.toString().lines().sorted().toList());
    }

    @OnEveryDevice
    void overflowIsReportedToTheKernelAndTheHost(Device device) {
        String source =
                """
                kernel void k(global int *failures) {
                    if (printf("%v16ld\\n", (long16)0) != 0) atomic_inc(failures);
                }
                """;
        int fitting = (int) (device.info().limits().printfBuffer() - 4) / (4 + 128);
        StringBuilder output = capture(device);
        Kernel kernel = kernel(device, source);
        Buffer failures = device.allocate(4);
        kernel.run(Range.of(fitting + 5), failures);
        List<String> lines = output.toString().lines().toList();
        assertEquals(fitting + 1, lines.size());
        assertTrue(lines.getLast().contains("cut short"), lines.getLast());
        output.setLength(0);
        kernel.run(Range.of(1), failures);
        assertEquals(lines.getFirst() + "\n", output.toString());
        assertArrayEquals(new int[] {5}, failures.toIntArray());
    }

    @OnEveryDevice
    void aFailedLaunchStillPrints(Device device) {
        StringBuilder output = capture(device);
        Kernel kernel =
                kernel(device, "kernel void k(global int *p) { printf(\"before\"); p[1] = 0; }");
        assertThrows(LaunchException.class, () -> kernel.run(Range.of(1), device.allocate(4)));
        assertEquals("before", output.toString());
    }

    @Test
    void formatsAreCheckedAtCompileTime() {
        String source =
                """
                kernel void k(global char *text) {
                    printf("%d %d", 1);
                    printf("%f", 1);
                    printf("%d", get_global_id(0));
                    printf("%v4hlf", (float2)0);
                    printf("%y");
                    printf("%s", text);
                }
                """;
        try (Device device = Device.open("debug")) {
            var failure = assertThrows(BuildException.class, () -> device.build(source));
            assertEquals(
                    List.of(
                            "2 warning: this printf format takes 2 arguments, not 1",
                            "3 warning: printf's '%f' does not fit a 32-bit integer",
                            "4 warning: printf's '%d' does not fit a 64-bit integer",
                            "5 warning: printf's '%v4hlf' does not fit a vector of 2 32-bit floats",
                            "6 warning: printf has no conversion '%y'",
                            "7 error: printf's '%s' takes only string literals"),
                    failure.diagnostics().stream()
                            .map(d -> d.line() + " " + d.severity().label() + ": " + d.message())
                            .toList());
        }
    }
}
