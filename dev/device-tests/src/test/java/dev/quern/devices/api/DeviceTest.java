package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.isVulkan;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

class DeviceTest {
    @Test
    void theDefaultDeviceIsCpu() {
        try (Device device = Device.open()) {
            assertEquals("cpu", device.info().name());
        }
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertFails(DeviceException.class, () -> Device.open("gpu"), "'gpu'", "debug");
    }

    @Test
    void anUnknownOrMalformedOptionIsRefused() {
        assertFails(ArgumentException.class, () -> Device.open("debug:fam=false"), "'fam'", "fma");
        assertFails(ArgumentException.class, () -> Device.open("debug:fma=0"), "true or false");
        assertFails(ArgumentException.class, () -> Device.open("debug:fma"), "name=value");
    }

    @OnEveryDevice
    void theListAgreesWithTheOpenDevice(Device device) {
        assertTrue(Device.list().contains(device.info()));
        assertTrue(device.info().extensions().contains("cl_khr_fp64"));
    }

    @OnEveryDevice
    void optionsTakeAwayDoubleAndFusedFma(String name) {
        String source =
                """
                kernel void k(global float *out, float x) {
                    out[0] = mad(x, x, -1.0f);
                #ifdef cl_khr_fp64
                    out[1] = 1;
                #endif
                }
                """;
        try (Device plain =
                Device.open(name + (name.contains(":") ? "," : ":") + "double=false,fma=false")) {
            Buffer out = plain.allocate(8);
            // The square's last term, 2^-26, survives only in a fused multiply-add.
            kernel(plain, source).run(Range.of(1), out, 1 + 0x1p-13f);
            assertEquals(0, out.toFloatArray()[1]);
            // On vulkan the option is about fma alone, and a driver may still fuse mad.
            if (!isVulkan(plain)) assertEquals(0x1p-12f, out.toFloatArray()[0]);
        }
    }

    @OnEveryDevice
    void sourcesAreJoinedAndIncludesResolved(Device device) {
        List<Source> sources =
                List.of(
                        Source.of(
                                "a.cl", "#include \"scale.h\"\nint f(int x) { return SCALE * x; }"),
                        Source.of("b.cl", "kernel void k(global int *out) { *out = f(N); }"));
        IncludeResolver includes = IncludeResolver.of(Map.of("scale.h", "#define SCALE 6"));
        Buffer out = device.allocate(4);
        device.build(sources, "-DN=7", includes).kernel("k").run(Range.of(1), out);
        assertArrayEquals(new int[] {42}, out.toIntArray());
    }

    @OnEveryDevice
    void errorsAndWarningsAreData(Device device) {
        var failure =
                assertThrows(BuildException.class, () -> device.build("kernel void k() {\n x; }"));
        assertEquals(2, failure.diagnostics().getFirst().line());
        Diagnostic warning =
                device.build("\n\n#warning mind\nkernel void k() {}").diagnostics().getFirst();
        assertEquals(Diagnostic.Severity.WARNING, warning.severity());
        assertEquals(3, warning.line());
    }

    @OnEveryDevice
    void aMisspeltKernelGetsASuggestion(Device device) {
        Program program = device.build("kernel void blur() {} kernel void sharpen() {}");
        assertFails(ArgumentException.class, () -> program.kernel("sharpem"), "'sharpen'?");
    }

    @OnEveryDevice
    void programVariablesAreSharedByKernelsAndOutliveLaunches(Device device) {
        String source =
                """
                global int counters[2] = {0, 10};
                global int *global current = &counters[1];
                kernel void bump() { atomic_inc(current); }
                kernel void fetch(global int *out) { *out = counters[1]; }
                """;
        Program first = device.build(source);
        Program second = device.build(source);
        first.kernel("bump").run(Range.of(5));
        first.kernel("bump").run(Range.of(2));
        Buffer out = device.allocate(4);
        first.kernel("fetch").run(Range.of(1), out);
        assertArrayEquals(new int[] {17}, out.toIntArray());
        second.kernel("fetch").run(Range.of(1), out);
        assertArrayEquals(new int[] {10}, out.toIntArray());
    }
}
