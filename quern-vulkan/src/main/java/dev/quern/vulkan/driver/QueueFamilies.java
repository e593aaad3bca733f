package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_QUEUE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_GRAPHICS_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_SPARSE_BINDING_BIT;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_TRANSFER_BIT;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceQueueFamilyProperties;
import static org.lwjgl.vulkan.VK11.VK_QUEUE_PROTECTED_BIT;

import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkQueueFamilyProperties;

import java.util.List;
import java.util.Objects;

/**
 * Which of a device's queues run kernels, and which one copies beside them.
 *
 * @param transfer the same as {@code compute} if the device has no second queue
 */
record QueueFamilies(Choice compute, Choice transfer) {
    /** What a device says of a family. */
    record Family(int flags, int queues, int timestampBits) {
        boolean computes() {
            return (flags & VK_QUEUE_COMPUTE_BIT) != 0;
        }
    }

    /** One queue, of the family at {@code number}. */
    record Choice(int number, Family family, int index) {}

    /** The flags that do not make a family one for special work, such as video. */
    private static final int PLAIN =
            VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;

    static List<Family> of(VkPhysicalDevice device) {
        var count = new int[1];
        vkGetPhysicalDeviceQueueFamilyProperties(device, count, null);
        try (var all = VkQueueFamilyProperties.calloc(count[0])) {
            vkGetPhysicalDeviceQueueFamilyProperties(device, count, all);
            return all.stream()
                    .map(one ->
                            new Family(
                                    one.queueFlags(), one.queueCount(), one.timestampValidBits()))
                    .toList();
        }
    }

    /**
     * Of families of which one computes. One without graphics does not hold up the display, and one
     * for transfers alone is a copy engine.
     */
    static QueueFamilies choose(List<Family> families) {
        Choice compute = null;
        Choice transfer = null;
        for (int i = families.size() - 1; i >= 0; i--) {
            Family family = families.get(i);
            if (family.computes() && (compute == null || draws(compute.family()) || !draws(family)))
                compute = new Choice(i, family, 0);
            if ((family.flags() & VK_QUEUE_TRANSFER_BIT) != 0 && (family.flags() & ~PLAIN) == 0)
                transfer = new Choice(i, family, 0);
        }
        Objects.requireNonNull(compute);
        if (transfer == null)
            transfer =
                    new Choice(
                            compute.number(),
                            compute.family(),
                            compute.family().queues() > 1 ? 1 : 0);
        return new QueueFamilies(compute, transfer);
    }

    private static boolean draws(Family family) {
        return (family.flags() & VK_QUEUE_GRAPHICS_BIT) != 0;
    }

    boolean areOneFamily() {
        return compute.number() == transfer.number();
    }

    boolean areOneQueue() {
        return areOneFamily() && transfer.index() == 0;
    }
}
