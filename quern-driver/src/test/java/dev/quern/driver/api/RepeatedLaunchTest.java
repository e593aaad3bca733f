package dev.quern.driver.api;

import static dev.quern.driver.api.EntryPoint.clEnqueueNDRangeKernel;
import static dev.quern.driver.api.EntryPoint.clSetKernelArg;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Random;

/** A kernel's last launch is used again only as far as the next one is the same. */
class RepeatedLaunchTest {
    private static final int LENGTH = 16;

    @ParameterizedTest
    @ValueSource(
            strings = {"sum += n;", "for (int left = n; left > 0; left -= 1 + left / 999) sum++;"})
    void eachChangeIsSeen(String addsN) {
        try (var host = new Host("cpu")) {
            long[] buffers = {host.buffer(new int[LENGTH]), host.buffer(new int[LENGTH])};
            int[][] expected = new int[2][LENGTH];
            long kernel =
                    host.kernel(
                            """
                            kernel void k(global int *a, int n) {
                                int sum = 3 * a[get_global_id(0)] + get_local_size(0) + 9 * get_work_dim();
                                %s
                                a[get_global_id(0)] = sum;
                            }
                            """
                                    .formatted(addsN));
            var random = new Random(1);
            var flipped = new int[6];
            for (int launch = 0; launch < 1000; launch++) {
                if (random.nextInt(4) == 0) flipped[random.nextInt(flipped.length)] ^= 1;
                int target = flipped[0];
                int n = 101 + flipped[1];
                int global = 4 << flipped[2];
                int local = 2 << flipped[3];
                int offset = 3 * flipped[4];
                int dimensions = 1 + flipped[5];
                host.ok(clSetKernelArg, kernel, 0, Long.BYTES, host.list(buffers[target]));
                host.ok(clSetKernelArg, kernel, 1, Integer.BYTES, new int[] {n});
                host.ok(
                        clEnqueueNDRangeKernel,
                        host.queue,
                        kernel,
                        dimensions,
                        offset == 0 ? 0 : host.address(host.list(offset, 0)),
                        host.list(global, 1),
                        host.list(local, 1));
                for (int i = offset; i < offset + global; i++)
                    expected[target][i] = 3 * expected[target][i] + local + 9 * dimensions + n;
            }
            assertArrayEquals(expected[0], host.read(buffers[0]));
            assertArrayEquals(expected[1], host.read(buffers[1]));
        }
    }
}
