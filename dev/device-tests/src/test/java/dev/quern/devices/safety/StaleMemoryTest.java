package dev.quern.devices.safety;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;

import java.util.Arrays;

/** Memory that a kernel never set holds nothing of another program's. */
class StaleMemoryTest {
    private static final int SECRET = 0x5EC2E7;
    private static final Range RANGE = Range.of(256).withLocal(32);

    /** Fills each kind of memory, and keeps a value across a barrier and in a scatter. */
    private static final String WRITER =
            """
            kernel void k(global int *out, local int *passed, int secret) {
                local int declared[4096];
                int own[256], i = get_local_id(0);
                for (int j = 0; j < 256; j++) own[j] = secret;
                for (int j = i; j < 4096; j += 32) declared[j] = passed[j] = secret;
                int kept = own[out[i] & 1];
                barrier(CLK_LOCAL_MEM_FENCE);
                out[get_global_id(0) * 37 % 256] = kept & declared[i] & passed[i];
            }
            """;

    private static final String READER =
            """
            kernel void k(global int *out, local int *passed, int size) {
                volatile local int declared[512];
                volatile int own[64];
                int i = get_global_id(0);
                global int *to = out + i * 128;
                for (int j = 0; j < 32; j++) {
                    to[j] = own[(i + j * size) % 64];
                    to[32 + j] = declared[(i + j * 16) % 512];
                    to[64 + j] = passed[(i * 32 + j) % size];
                }
                int unset, lane = out[i * 128] & 1;
                if (size < 0) unset = 1;
                to[96] = unset;
                to[97] = ((int4)((int3)i, 0) + as_int4((int3)i)).w;
                if (get_sub_group_local_id() == 0) to[98] = sub_group_shuffle(out[i * 128 + 99 + lane], 5);
            }
            """;

    @OnEveryDevice(everyWidth = true)
    void noProgramSeesAnothersValues(Device device) {
        Kernel writer = device.build(WRITER).kernel("k");
        Kernel reader = device.build(READER).kernel("k");
        long room = device.info().limits().localMemory();
        // The reader takes more each time, so that it reaches what it has not cleared before.
        for (int size : new int[] {128, (int) Math.min(8192, room / 8)}) {
            Buffer written = device.buffer(new int[256]);
            writer.run(RANGE, written, Local.bytes(Math.min(64 << 10, room / 2)), SECRET);
            assertEquals(SECRET, written.toIntArray()[0]);
            for (int part : new int[] {size / 2, size}) {
                Buffer seen = device.buffer(new int[256 * 128]);
                reader.run(RANGE, seen, Local.bytes(4L * part), part);
                assertFalse(Arrays.stream(seen.toIntArray()).anyMatch(value -> value == SECRET));
            }
        }
    }
}
