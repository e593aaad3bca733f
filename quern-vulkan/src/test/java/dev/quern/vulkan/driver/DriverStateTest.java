package dev.quern.vulkan.driver;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;

import dev.quern.runtime.spi.CodedException;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

@Lavapipe.Tested
class DriverStateTest {
    @AutoClose private Gpu gpu;

    @BeforeEach
    void open() {
        var _ = Lavapipe.device();
        gpu = Gpu.open("llvmpipe", -1, true, false);
    }

    @Test
    void aPipelineCacheNeedsThisDevicesHeader() {
        VkPhysicalDeviceProperties device = gpu.adapter().basics();
        ByteBuffer buffer = ByteBuffer.allocate(40).order(ByteOrder.LITTLE_ENDIAN);
        buffer.putInt(32).putInt(1).putInt(device.vendorID()).putInt(device.deviceID());
        byte[] data = buffer.put(device.pipelineCacheUUID()).array();
        assertTrue(PipelineCache.isOf(gpu.adapter(), data));
        for (int i = 0; i < 32; i++) {
            byte[] foreign = data.clone();
            foreign[i] ^= 2;
            assertFalse(PipelineCache.isOf(gpu.adapter(), foreign));
            assertFalse(PipelineCache.isOf(gpu.adapter(), Arrays.copyOf(data, i)));
        }
    }

    @Test
    void aLostDeviceTakesNoMoreCommandsAndStillCloses() {
        gpu.run(commands -> commands.borrow(16));
        assertThrows(CodedException.class, () -> gpu.check(VK_ERROR_DEVICE_LOST, "run commands"));
        String message = assertThrows(CodedException.class, () -> gpu.run(_ -> {})).getMessage();
        assertTrue(message.contains("is lost"), message);
    }
}
