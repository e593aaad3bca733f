package dev.quern.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A buffer is refused only for floating point of another width than it was made from. */
class BufferOriginTest {
    private static final Range ONE = Range.of(1);

    @AutoClose private final Device device = Device.open("debug");

    private Kernel taking(String type) {
        return device.build("typedef %s T; kernel void k(global T *p) {}".formatted(type))
                .kernel("k");
    }

    /** Those of the types whose pointers take the buffer. */
    private List<String> accepting(Buffer buffer, String... types) {
        return List.of(types).stream().filter(type -> accepts(taking(type), buffer)).toList();
    }

    private static boolean accepts(Kernel kernel, Buffer buffer) {
        try {
            kernel.run(ONE, buffer);
            return true;
        } catch (ArgumentException _) {
            return false;
        }
    }

    @Test
    void everyWayOfLaunchingRefuses() {
        Kernel kernel = device.build("kernel void k(global float *x) {}").kernel("k");
        Buffer doubles = device.buffer(new double[4]);
        assertEquals(
                "kernel 'k': parameter 'x' (float*): the buffer holds doubles. To pass its bytes as they are, use buffer.as(Byte.class)",
                assertThrows(ArgumentException.class, () -> kernel.run(ONE, doubles)).getMessage());
        assertThrows(ArgumentException.class, () -> kernel.run(ONE, Map.of("x", doubles)));
        assertThrows(ArgumentException.class, () -> kernel.prepare(ONE, doubles));
        try (CommandQueue queue = device.queue()) {
            assertThrows(ArgumentException.class, () -> queue.run(kernel, ONE, doubles).join());
        }
        for (Buffer other :
                List.of(
                        doubles.slice(8, 16).slice(0, 8),
                        TypedBuffer.of(device, new double[1]),
                        device.allocate(8).as(double.class),
                        device.buffer(MemorySegment.ofArray(new double[1])),
                        device.buffer(DoubleBuffer.allocate(1)),
                        device.buffer(ByteBuffer.allocateDirect(8).asDoubleBuffer())))
            assertThrows(ArgumentException.class, () -> kernel.run(ONE, other));
        kernel.run(ONE, doubles.as(Float.class));
        kernel.run(ONE, doubles.as(Byte.class));
    }

    @Test
    void onlyAnotherWidthOfFloatingPointIsAMistake() {
        String mixed = "struct { int a; double b; }";
        String reals = "struct { double a[2]; }";
        String[] types = {"float4", "double", "double2", "half", "uint", "void", mixed, reals};
        assertEquals(
                List.of("float4", "uint", "void", mixed),
                accepting(device.buffer(new float[8]), types));
        assertEquals(
                List.of("double", "double2", "uint", "void", mixed, reals),
                accepting(device.buffer(new double[4]), types));
        for (Buffer bits :
                List.of(
                        device.buffer(new int[8]),
                        device.buffer(new short[16]),
                        device.allocate(32))) assertEquals(List.of(types), accepting(bits, types));
    }

    @Test
    void aBufferThatWasGivenSomethingElseFitsAnything() {
        Kernel floats = taking("float");
        List<Consumer<Buffer>> others =
                List.of(
                        buffer -> buffer.write(0, new float[2]),
                        buffer -> buffer.slice(8, 8).write(0, new byte[8]),
                        buffer -> buffer.fill(1f),
                        buffer -> device.buffer(new float[2]).copyTo(buffer),
                        buffer -> device.queue().write(buffer, 0, new float[2]).join());
        for (Consumer<Buffer> change : others) {
            Buffer buffer = device.buffer(new double[2]);
            buffer.write(0, new double[1]);
            buffer.fill(1.0);
            device.buffer(new double[1]).copyTo(buffer);
            assertThrows(ArgumentException.class, () -> floats.run(ONE, buffer));
            change.accept(buffer);
            floats.run(ONE, buffer);
            taking("double").run(ONE, buffer);
        }
    }
}
