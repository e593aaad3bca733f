package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.vkDestroyDevice;
import static org.lwjgl.vulkan.VK10.vkDeviceWaitIdle;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;

import dev.quern.runtime.spi.CodedException;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.Vma;
import org.lwjgl.util.vma.VmaAllocatorCreateInfo;
import org.lwjgl.util.vma.VmaVulkanFunctions;
import org.lwjgl.vulkan.VkDevice;

import java.util.List;
import java.util.function.Consumer;

/** An open Vulkan device with a queue for kernels, and one for copies. Threads may share it. */
public final class Gpu implements AutoCloseable {
    private final Instance instance;
    private final Adapter adapter;
    private final VkDevice device;
    private final QueueFamilies families;
    private final GpuQueue compute;
    private final GpuQueue transfer;
    private final long allocator;
    private final boolean hasAddresses;

    private volatile boolean isLost;

    private Gpu(Instance instance, Adapter adapter, boolean hasAddresses) {
        this.instance = instance;
        this.adapter = adapter;
        this.hasAddresses = hasAddresses;
        families = QueueFamilies.choose(QueueFamilies.of(adapter.handle()));
        device = LogicalDevice.create(adapter, families, hasAddresses);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            compute = new GpuQueue(this, families.compute());
            transfer = families.areOneQueue() ? compute : new GpuQueue(this, families.transfer());
            PointerBuffer made = stack.mallocPointer(1);
            var info =
                    VmaAllocatorCreateInfo.calloc(stack)
                            .flags(
                                    hasAddresses
                                            ? Vma.VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT
                                            : 0)
                            .instance(instance.handle())
                            .physicalDevice(adapter.handle())
                            .device(device)
                            .vulkanApiVersion(VK_API_VERSION_1_2)
                            .pVulkanFunctions(
                                    VmaVulkanFunctions.calloc(stack)
                                            .set(instance.handle(), device));
            Results.check(Vma.vmaCreateAllocator(info, made), "start the memory allocator");
            allocator = made.get(0);
        } catch (RuntimeException | LinkageError e) {
            vkDestroyDevice(device, null);
            throw e;
        }
    }

    /**
     * Opens the best device whose name contains {@code name}: a real GPU if there is one.
     *
     * @param index its place in the loader's list, or -1 for any
     * @param validates whether to run the validation layer, and throw on any message from it
     * @param hasAddresses whether shaders may take buffers by their addresses
     */
    public static Gpu open(String name, int index, boolean validates, boolean hasAddresses) {
        var instance = new Instance(validates);
        try {
            Adapter adapter = Adapter.choose(instance, name, index);
            if (hasAddresses && !adapter.features12().bufferDeviceAddress()) {
                throw new CodedException(adapter.description() + " has no buffer addresses");
            }
            return new Gpu(instance, adapter, hasAddresses);
        } catch (RuntimeException | LinkageError e) {
            instance.close();
            throw e;
        }
    }

    /**
     * The places in the loader's list of the devices that will do and are not software, best first.
     */
    public static List<Integer> realOnes() {
        try (var instance = new Instance(false)) {
            return Adapter.realOnes(instance);
        }
    }

    public Adapter adapter() {
        return adapter;
    }

    /** The queue that takes any command. */
    public GpuQueue compute() {
        return compute;
    }

    /**
     * A queue that copies and fills buffers while kernels run, or else {@link #compute}. Commands
     * on one see what those on the other wrote, once the host has waited for these.
     */
    public GpuQueue transfer() {
        return transfer;
    }

    /** Runs commands on {@link #compute}, and waits. */
    public void run(Consumer<Commands> recorder) {
        compute.run(recorder);
    }

    /** How many command buffers the queues have been given. */
    public long submissions() {
        return compute.submissions() + (transfer == compute ? 0 : transfer.submissions());
    }

    QueueFamilies families() {
        return families;
    }

    public void requireNotLost() {
        if (isLost) throw Results.failure(VK_ERROR_DEVICE_LOST, "run commands");
    }

    /** Throws if a call has failed. {@code action} completes "cannot ...". */
    void check(int result, String action) {
        if (result == VK_ERROR_DEVICE_LOST) isLost = true;
        Results.check(result, action);
    }

    /** Throws what the validation layer has said, if anything. */
    void requireValid() {
        instance.requireNoMessages();
    }

    VkDevice device() {
        return device;
    }

    long allocator() {
        return allocator;
    }

    /** Whether shaders may reach any buffer by its address. */
    public boolean hasAddresses() {
        return hasAddresses;
    }

    /** Closes the device, after all that was made on it. */
    @Override
    public void close() {
        vkDeviceWaitIdle(device);
        compute.destroy();
        if (transfer != compute) transfer.destroy();
        Vma.vmaDestroyAllocator(allocator);
        vkDestroyDevice(device, null);
        instance.close();
        instance.requireNoMessages();
    }
}
