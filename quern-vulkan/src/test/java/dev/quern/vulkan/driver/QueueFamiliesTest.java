package dev.quern.vulkan.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_GRAPHICS_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_SPARSE_BINDING_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_TRANSFER_BIT;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.IntStream;

/** The software drivers have one queue, so these are the families of kinds of GPU. */
class QueueFamiliesTest {
    private static final int TRANSFER = VK_QUEUE_TRANSFER_BIT;
    private static final int COMPUTE = VK_QUEUE_COMPUTE_BIT | TRANSFER;
    private static final int ALL = VK_QUEUE_GRAPHICS_BIT | COMPUTE;
    private static final int VIDEO = 0x20 | TRANSFER;

    /** The family for kernels, and the family and the queue for copies. */
    private static List<Integer> choose(int queues, int... flags) {
        QueueFamilies chosen =
                QueueFamilies.choose(
                        IntStream.of(flags)
                                .mapToObj(each -> new QueueFamilies.Family(each, queues, 64))
                                .toList());
        return List.of(
                chosen.compute().number(), chosen.transfer().number(), chosen.transfer().index());
    }

    @Test
    void copiesTakeACopyEngineOrElseASecondQueue() {
        assertEquals(
                List.of(2, 1, 0),
                choose(8, ALL, TRANSFER | VK_QUEUE_SPARSE_BINDING_BIT, COMPUTE, VIDEO));
        assertEquals(List.of(1, 1, 1), choose(4, ALL, COMPUTE, VIDEO, VK_QUEUE_SPARSE_BINDING_BIT));
        assertEquals(List.of(0, 0, 1), choose(2, ALL));
        assertEquals(List.of(0, 0, 0), choose(1, ALL, ALL));
    }
}
