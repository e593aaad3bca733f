package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.assertFails;
import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.abi.DataLayout;
import dev.quern.abi.Parameter;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;

class ArgumentTest {
    private static final String SAXPY =
            """
            kernel void saxpy(float a, const global float *x, global float *y) {
                size_t i = get_global_id(0);
                y[i] += a * x[i];
            }
            """;

    @OnEveryDevice
    void argumentsGoByPositionOrByName(Device device) {
        Kernel saxpy = kernel(device, SAXPY);
        Buffer x = device.buffer(new float[] {1, 2, 3});
        Buffer y = device.buffer(new float[] {10, 20, 30});
        saxpy.run(Range.of(3), 2f, x, y);
        saxpy.run(Range.of(3), Map.of("y", y, "x", x, "a", 0.5f));
        assertArrayEquals(new float[] {12.5f, 25, 37.5f}, y.toFloatArray());
    }

    @OnEveryDevice
    void scalarsAndVectorsArriveWithTheirBits(Device device) {
        String source =
                """
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                kernel void k(global double *out, uchar a, short b, uint c, long d, half e, double f,
                              int3 g, uchar2 h) {
                    vstore8((double8)(a, b, c, d, e, f, g.z, h.y), 0, out);
                }
                """;
        Buffer out = device.allocate(64);
        Object[] arguments = {
            out,
            (byte) -1,
            (short) -2,
            -3,
            -4L,
            1.5f,
            0.1,
            new int[] {1, 2, -7},
            new byte[] {0, -128}
        };
        kernel(device, source).run(Range.of(1), arguments);
        double[] expected = {255, -2, 4294967293.0, -4, 1.5, 0.1, -7, 128};
        assertArrayEquals(expected, out.toDoubleArray());
    }

    @OnEveryDevice
    void aStructIsASegmentAndEachWorkItemHasItsOwnCopy(Device device) {
        String source =
                """
                typedef struct { char tag; long count; } Entry;
                kernel void k(Entry entry, global long *out) {
                    entry.count += entry.tag * get_global_id(0);
                    out[get_global_id(0)] = entry.count;
                }
                """;
        Kernel kernel = kernel(device, source);
        var kind = (Parameter.ByValue) kernel.parameters().getFirst().kind();
        var layout = (DataLayout.Struct) kind.layout();
        MemorySegment entry = Arena.ofAuto().allocate(layout.size(), 8);
        entry.set(ValueLayout.JAVA_BYTE, 0, (byte) 3);
        entry.set(ValueLayout.JAVA_LONG, layout.fields().get(1).offset(), 100);
        Buffer out = device.allocate(24);
        kernel.run(Range.of(3), entry, out);
        assertArrayEquals(new long[] {100, 103, 106}, out.toLongArray());
        MemorySegment cut = entry.asSlice(0, 9);
        assertFails(ArgumentException.class, () -> kernel.run(Range.of(1), cut, out), "16 bytes");
    }

    @OnEveryDevice
    void localMemoryNullAndOneBufferTwice(Device device) {
        String source =
                """
                kernel void k(global int *out, global int *same, constant int *none, local int *tile) {
                    int i = get_local_id(0);
                    tile[i] = (out == same) + 10 * (none == 0) + 100 * i;
                    barrier(CLK_LOCAL_MEM_FENCE);
                    same[i] = tile[1 - i];
                    out[i] += 1000;
                }
                """;
        Buffer out = device.allocate(8);
        kernel(device, source).run(Range.of(2).withLocal(2), out, out, null, Local.bytes(8));
        assertArrayEquals(new int[] {1111, 1011}, out.toIntArray());
    }

    @OnEveryDevice
    void aMismatchNamesTheParameter(Device device) {
        Kernel saxpy = kernel(device, SAXPY);
        Buffer x = device.allocate(4);
        Range one = Range.of(1);
        var type = ArgumentException.class;
        assertFails(type, () -> saxpy.run(one, 2.0, x, x), "'a'", "Java float", "Double");
        assertFails(type, () -> saxpy.run(one, 2f, new float[1], x), "'x'", "Buffer", "float[1]");
        assertFails(type, () -> saxpy.run(one, 2f, x, Local.bytes(4)), "'y'");
        assertFails(type, () -> saxpy.run(one, 2f, x), "3 arguments, not 2");
        assertFails(type, () -> saxpy.run(one, Map.of("a", 2f, "x", x)), "no value for 'y'");
        assertFails(type, () -> saxpy.run(one, Map.of("b", 2f)), "no parameter 'b'");
        try (Device other = Device.open("debug")) {
            assertFails(
                    type, () -> saxpy.run(one, 2f, x, other.allocate(4)), "'y'", "another device");
        }
        x.close();
    }
}
