package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.SwiftShader;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SwiftShader's usual limits are 30 buffers, and 16 images to write. */
@Lavapipe.Tested
@SwiftShader.Tested
class ManyDescriptorsTest {
    @AutoClose private final Device device = Device.open(Lavapipe.device());

    private Kernel kernel(int count, String type, String statement) {
        String parameters =
                IntStream.range(0, count)
                        .mapToObj(i -> type + " p" + i)
                        .collect(Collectors.joining(","));
        String body =
                IntStream.range(0, count)
                        .mapToObj(i -> statement.replace("#", "" + i))
                        .collect(Collectors.joining("\n"));
        return device.build("kernel void k(" + parameters + ") {" + body + "}").kernel("k");
    }

    @Test
    void buffersPastTheUsualLimitAreBoundAndChecked() {
        assumeFalse(device.info().description().contains("Mesa 22"), "no descriptor indexing");
        Kernel kernel = kernel(40, "global int *", "p#[get_global_id(0)] += #;");
        List<Buffer> buffers = Stream.generate(() -> device.allocate(4)).limit(40).toList();
        kernel.run(Range.of(1), buffers.toArray());
        for (int i = 0; i < 40; i++) assertArrayEquals(new int[] {i}, buffers.get(i).toIntArray());

        // Each launch has sets of its own, so that the pools are begun afresh on the way.
        for (int i = 0; i < 150; i++) {
            try (Buffer all = device.allocate(4)) {
                kernel.run(Range.of(1), Collections.nCopies(40, all).toArray());
                assertArrayEquals(new int[] {780}, all.toIntArray());
            }
        }
        var fault =
                assertThrows(
                        LaunchException.class, () -> kernel.run(Range.of(2), buffers.toArray()));
        assertEquals(4, fault.badAccess().offset());
    }

    @Test
    void imagesPastTheUsualLimitAreWritten() {
        ImageDescriptor pixel = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 1, 1);
        List<Image> images = Stream.generate(() -> device.image(pixel)).limit(20).toList();
        kernel(20, "write_only image2d_t", "write_imagef(p#, (int2)0, (float4)#);")
                .run(Range.of(1), images.toArray());
        for (int i = 0; i < 20; i++)
            assertArrayEquals(new float[] {i}, images.get(i).toFloatArray());
    }
}
