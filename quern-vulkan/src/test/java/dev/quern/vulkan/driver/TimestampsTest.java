package dev.quern.vulkan.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TimestampsTest {
    @Test
    void aCounterWrapsAtItsValidBits() {
        assertEquals(15, Timestamps.between((1L << 36) - 5, 10, 36));
        assertEquals(15, Timestamps.between(-5, 10, 64));
        assertEquals(1L << 40, Timestamps.between(0, 1L << 40, 64));
        assertEquals(0, Timestamps.between(10, 9, 36));
    }
}
