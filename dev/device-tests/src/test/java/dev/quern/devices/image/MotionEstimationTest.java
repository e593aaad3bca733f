package dev.quern.devices.image;

import static dev.quern.devices.Fixtures.isVulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.BuiltInKernels;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.function.IntBinaryOperator;

class MotionEstimationTest {
    private static final int SIDE = 96;
    private static final Range MIDDLE = Range.of(40, 20).withOffset(24, 32);

    private final byte[] reference = noise(1);

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Field(short[] vectors, short[] residuals) {}

    @OnEveryDevice
    void recoversAWholeShift(Device device) {
        recover(device, 0, 0, 0, 0, 2, -1);
        recover(device, 1, 0, 1, 1, -4, 3);
        // The widest search is too long for lavapipe's loop cap.
        if (isVulkan(device)) return;
        recover(device, 2, 2, 0, 5, 16, -12);
        recover(device, 0, 1, 1, 5, -9, 7);
    }

    private void recover(
            Device device, int blocks, int precision, int haar, int path, int dx, int dy) {
        byte[] source = frame((x, y) -> pixel(reference, x + dx, y + dy));
        Field field = estimate(device, MIDDLE, source, null, blocks, precision, haar, path);
        assertAll(field, 6 << (2 * blocks), 4 * dx, 4 * dy);
    }

    @OnEveryDevice
    void recoversAQuarterPixelShift(Device device) {
        byte[] source =
                frame((x, y) ->
                        (3 * pixel(reference, x + 1, y) + pixel(reference, x + 2, y) + 2) / 4);
        assertAll(estimate(device, MIDDLE, source, null, 0, 2, 0, 0), 6, 5, 0);
    }

    @OnEveryDevice
    void aPredictorMovesTheSearch(Device device) {
        byte[] source = frame((x, y) -> pixel(reference, x + 21, y - 14));

        Buffer predictor = device.buffer(new short[] {80, -60});
        Range onePixel = Range.of(1, 1).withOffset(32, 32);
        assertAll(estimate(device, onePixel, source, predictor, 2, 0, 0, 0), 16, 84, -56);
    }

    @OnEveryDevice
    void residualsAreTheLeastSumsOfAbsoluteDifferencesRowByRow(Device device) {
        byte[] source = noise(2);
        Field field = estimate(device, Range.of(SIDE, 24), source, null, 1, 0, 0, 1);
        for (int block = 0; block < field.residuals.length; block++) {
            int x = block % (SIDE / 8) * 8;
            int y = block / (SIDE / 8) * 8;
            int least = Integer.MAX_VALUE;
            for (int i = 0; i < 81; i++) {
                least = Math.min(least, sad(source, x, y, i % 9 - 4, i / 9 - 4));
            }
            assertEquals(least, field.residuals[block]);
            int dx = field.vectors[2 * block] / 4;
            assertEquals(least, sad(source, x, y, dx, field.vectors[2 * block + 1] / 4));
        }
    }

    @OnEveryDevice
    void refusesWhatTheExtensionForbids(Device device) {
        assertRefused(device, "search_path_type", MIDDLE, 2);
        assertRefused(device, "two dimensions", Range.of(16), 0);
        assertRefused(device, "no local size", Range.of(16, 16).withLocal(16, 1), 0);
        assertRefused(device, "inside", Range.of(SIDE, SIDE).withOffset(1, 0), 0);
    }

    private void assertRefused(Device device, String reason, Range range, int path) {
        var refusal =
                assertThrows(
                        ArgumentException.class,
                        () -> estimate(device, range, reference, null, 0, 0, 0, path));
        assertTrue(refusal.getMessage().contains(reason), refusal.getMessage());
    }

    private static void assertAll(Field field, int count, int x, int y) {
        var vectors = new short[2 * count];
        for (int i = 0; i < vectors.length; i++) vectors[i] = (short) (i % 2 == 0 ? x : y);
        assertArrayEquals(vectors, field.vectors);
        assertArrayEquals(new short[count], field.residuals);
    }

    private Field estimate(
            Device device, Range range, byte[] source, Buffer predictors, int... modes) {
        Kernel kernel = device.builtInKernel(BuiltInKernels.MOTION_ESTIMATION);
        var frame = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R8, SIDE, SIDE);
        long macroblocks = Math.ceilDiv(range.global(0), 16) * Math.ceilDiv(range.global(1), 16);
        Buffer vectors = device.allocate((4 * macroblocks) << (2 * modes[0]));
        Buffer residuals = device.allocate(vectors.size() / 2);
        kernel.run(
                range,
                MemorySegment.ofArray(modes),
                device.image(frame, source),
                device.image(frame, reference),
                predictors,
                vectors,
                residuals);
        return new Field(vectors.toShortArray(), residuals.toShortArray());
    }

    private int sad(byte[] source, int left, int top, int dx, int dy) {
        int sum = 0;
        for (int y = top; y < top + 8; y++) {
            for (int x = left; x < left + 8; x++) {
                sum += Math.abs(pixel(source, x, y) - pixel(reference, x + dx, y + dy));
            }
        }
        return sum;
    }

    private static int pixel(byte[] frame, int x, int y) {
        return frame[Math.clamp(y, 0, SIDE - 1) * SIDE + Math.clamp(x, 0, SIDE - 1)] & 0xFF;
    }

    private static byte[] noise(long seed) {
        var random = new Random(seed);
        return frame((_, _) -> random.nextInt(256));
    }

    private static byte[] frame(IntBinaryOperator pixels) {
        var frame = new byte[SIDE * SIDE];
        for (int i = 0; i < frame.length; i++)
            frame[i] = (byte) pixels.applyAsInt(i % SIDE, i / SIDE);
        return frame;
    }
}
