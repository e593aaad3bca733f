package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Layout;
import dev.quern.runtime.Range;
import dev.quern.runtime.TypedBuffer;

import java.util.List;
import java.util.stream.IntStream;

@SuppressWarnings("ArrayRecordComponent")
class RecordTest {
    private record Step(byte tag, float[] by, long[] ids) {}

    @Layout(aligned = 16)
    private record Point(float x, float y, float z) {}

    private record Body(short tag, Point at, long id) {}

    @OnEveryDevice
    void recordsPassByValueAndInBuffers(Device device) {
        Kernel move =
                kernel(
                        device,
                        """
                        typedef struct { char tag; float3 by; long ids[2]; } Step;
                        typedef struct { short tag; float3 at; long id; } Body;
                        kernel void move(global Body *bodies, Step step) {
                            global Body *body = bodies + get_global_id(0);
                            body->tag += step.tag;
                            body->at += step.by;
                            body->id += step.ids[1];
                        }
                        """);
        TypedBuffer<Body> bodies = device.buffer(bodies(0));
        move.run(
                Range.of(100),
                bodies,
                new Step((byte) 1, new float[] {1, 2, 3}, new long[] {0, 1}));
        assertEquals(bodies(1), bodies.toList());
    }

    private static List<Body> bodies(int first) {
        return IntStream.range(first, first + 100)
                .mapToObj(i -> new Body((short) i, new Point(i, 2 * i, 3 * i), i))
                .toList();
    }

    @OnEveryDevice
    void aTypedViewSharesItsBuffersBytes(Device device) {
        Kernel twice =
                kernel(device, "kernel void k(global float *x) { x[get_global_id(0)] *= 2; }");
        Buffer bytes = device.buffer(new double[2]);
        TypedBuffer<Float> floats = bytes.as(Float.class);
        floats.setAll(0, List.of(1f, 2f, 3f, 4f));
        twice.run(Range.of(2), floats.range(1, 2));
        assertArrayEquals(new float[] {1, 4, 6, 4}, bytes.toFloatArray());
    }
}
