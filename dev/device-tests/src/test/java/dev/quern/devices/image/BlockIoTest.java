package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.SwiftShader;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Random;

/**
 * Intel's media-block and sub-group block transfers, against a model of their layouts and edges.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Lavapipe.Tested
@SwiftShader.Tested
class BlockIoTest {
    private static final int ROW_BYTES = 80;
    private static final int ROWS = 20;
    private static final List<String> TYPES = List.of("char", "short", "int", "long");
    private static final int[][] CORNERS = {
        {0, 0}, {12, 3}, {-8, -2}, {68, 17}, {-400, 5}, {400, -90}, {76, 19}
    };

    private final Devices devices = new Devices();

    /** Element e of a transfer is lane e % groupSize's component e / groupSize. */
    record Transfer(int elementSize, int lanes, int groupSize, int width, int height) {
        int bytes() {
            return elementSize * lanes * groupSize;
        }

        /** Where byte i of the data, stored lane by lane, lies in the block: {column, row}. */
        int[] place(int i) {
            int element = i / elementSize % lanes * groupSize + i / elementSize / lanes;
            return new int[] {element % width * elementSize + i % elementSize, element / width};
        }

        String type() {
            return "u" + TYPES.get(Integer.numberOfTrailingZeros(elementSize)) + count();
        }

        String count() {
            return lanes == 1 ? "" : Integer.toString(lanes);
        }
    }

    @AfterAll
    void close() {
        devices.close();
    }

    @ParameterizedTest
    @CsvSource({
        // element bytes, lanes, sub-group size, width, height, texel bytes
        "1, 1, 16, 4, 4, 1",
        "1, 16, 16, 32, 8, 1",
        "1, 4, 8, 12, 2, 1",
        "2, 2, 16, 2, 16, 2",
        "2, 8, 8, 16, 4, 1",
        "4, 1, 16, 1, 16, 4",
        "4, 4, 16, 5, 8, 2",
        "4, 8, 8, 8, 8, 1",
        "4, 1, 32, 8, 8, 4"
    })
    void mediaBlocks(int size, int lanes, int groupSize, int width, int height, int texelSize) {
        var transfer = new Transfer(size, lanes, groupSize, width, height);
        String suffix = "u" + "cs i".charAt(size - 1) + transfer.count();
        String block = "(corner, " + width + ", " + height + ", ";
        String read = "intel_sub_group_media_block_read_" + suffix + block + "from)";
        String write = "intel_sub_group_media_block_write_" + suffix + block + "in[i], to)";
        for (int[] corner : CORNERS) check(transfer, texelSize, read, write, corner);
    }

    @ParameterizedTest
    @CsvSource({
        // suffix, element bytes, lanes, sub-group size, texel bytes
        "'', 4, 1, 16, 4",
        "'', 4, 2, 8, 4",
        "'', 4, 4, 16, 1",
        "_ui, 4, 8, 8, 2",
        "_uc, 1, 16, 8, 1",
        "_us, 2, 4, 8, 4",
        "_ul, 8, 2, 8, 2"
    })
    void subGroupBlocks(String element, int size, int lanes, int groupSize, int texelSize) {
        var transfer = new Transfer(size, lanes, groupSize, groupSize, lanes);
        String suffix = element + transfer.count();
        String read = "intel_sub_group_block_read" + suffix + "(from, corner)";
        String write = "intel_sub_group_block_write" + suffix + "(to, corner, in[i])";
        for (int[] corner : CORNERS) check(transfer, texelSize, read, write, corner);
        check(transfer, texelSize, read, write, new int[] {3, 1});
    }

    private void check(Transfer transfer, int texelSize, String read, String write, int[] corner) {
        String source =
                """
                __attribute__((intel_reqd_sub_group_size(%d)))
                kernel void move(read_only image2d_t from, write_only image2d_t to, int2 corner,
                                 global %2$s *in, global %2$s *out) {
                    uint i = get_sub_group_local_id();
                    out[i] = %3$s;
                    %4$s;
                }
                """
                        .formatted(transfer.groupSize, transfer.type(), read, write);
        ChannelOrder order =
                List.of(ChannelOrder.R, ChannelOrder.RG, ChannelOrder.RGBA).get(texelSize / 2);
        var format = new ImageFormat(order, ChannelType.UNORM_INT8);
        var descriptor =
                ImageDescriptor.of(ImageShape.IMAGE2D, format, ROW_BYTES / texelSize, ROWS);
        byte[] texels = randomBytes(ROW_BYTES * ROWS);
        byte[] data = randomBytes(transfer.bytes());
        for (Device device : devices.all()) {

            Image to = device.image(descriptor);
            Buffer out = device.allocate(data.length);
            Range range = Range.of(transfer.groupSize).withLocal(transfer.groupSize);
            devices.kernel(device, source)
                    .run(
                            range,
                            device.image(descriptor, texels),
                            to,
                            corner,
                            device.buffer(data),
                            out);
            checkRead(transfer, texelSize, corner, texels, out.toByteArray());
            assertArrayEquals(written(transfer, corner, data), to.toByteArray(), write);
        }
    }

    private static void checkRead(
            Transfer transfer, int texelSize, int[] corner, byte[] texels, byte[] got) {
        for (int i = 0; i < got.length; i++) {
            int[] place = transfer.place(i);
            if (place[1] >= transfer.height) continue; // A spare component is undefined.
            int x = corner[0] + place[0];
            int texel = Math.clamp(Math.floorDiv(x, texelSize), 0, ROW_BYTES / texelSize - 1);
            int row = Math.clamp(corner[1] + place[1], 0, ROWS - 1);
            int at = row * ROW_BYTES + texel * texelSize + Math.floorMod(x, texelSize);
            assertEquals(texels[at], got[i], transfer + ", byte " + i);
        }
    }

    private static byte[] written(Transfer transfer, int[] corner, byte[] data) {
        var texels = new byte[ROW_BYTES * ROWS];
        for (int i = 0; i < data.length; i++) {
            int[] place = transfer.place(i);
            int x = corner[0] + place[0];
            int y = corner[1] + place[1];
            boolean inside = x >= 0 && x < ROW_BYTES && y >= 0 && y < ROWS;
            if (inside && place[1] < transfer.height) texels[y * ROW_BYTES + x] = data[i];
        }
        return texels;
    }

    private static byte[] randomBytes(int count) {
        var bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }
}
