package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.vkDestroyDevice;
import static org.lwjgl.vulkan.VK10.vkDeviceWaitIdle;
import static org.lwjgl.vulkan.VK10.vkGetDeviceQueue;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;

import dev.quern.runtime.spi.CodedException;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.Vma;
import org.lwjgl.util.vma.VmaAllocatorCreateInfo;
import org.lwjgl.util.vma.VmaVulkanFunctions;
import org.lwjgl.vulkan.VkDevice;
import org.lwjgl.vulkan.VkQueue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** An open Vulkan device with one compute queue. Threads may share it. */
public final class Gpu implements AutoCloseable {
    private final Instance instance;
    private final Adapter adapter;
    private final VkDevice device;
    private final int family;
    private final VkQueue queue;
    private final long allocator;
    private final boolean hasAddresses;

    /** Guards the queue, and the commands that no thread is using. */
    private final Object submitting = new Object();

    private final Deque<Commands> idle = new ArrayDeque<>();
    private long submissions;
    private volatile boolean isLost;

    private Gpu(Instance instance, Adapter adapter, boolean hasAddresses) {
        this.instance = instance;
        this.adapter = adapter;
        this.hasAddresses = hasAddresses;
        family = Adapter.computeFamily(adapter.handle());
        device = LogicalDevice.create(adapter, family, hasAddresses);
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer made = stack.mallocPointer(1);
            vkGetDeviceQueue(device, family, 0, made);
            queue = new VkQueue(made.get(0), device);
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

    /**
     * Records commands, runs them and waits. Threads record one at a time, in the order in which
     * their commands will run, so a recorder may keep track of what the device's memory will hold.
     */
    public void run(Consumer<Commands> recorder) {
        Commands commands;
        synchronized (submitting) {
            if (isLost) throw Results.failure(VK_ERROR_DEVICE_LOST, "run commands");
            commands = idle.isEmpty() ? new Commands(this, family) : idle.pop();
            try {
                commands.begin();
                recorder.accept(commands);
                commands.submit(queue);
                submissions++;
            } catch (RuntimeException e) {
                commands.destroy();
                throw e;
            }
        }
        try {
            commands.await();
        } finally {
            synchronized (submitting) {
                idle.push(commands);
            }
        }
        instance.requireNoMessages();
    }

    /** How many command buffers the queue has been given. */
    public long submissions() {
        synchronized (submitting) {
            return submissions;
        }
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

    boolean hasAddresses() {
        return hasAddresses;
    }

    /** Closes the device, after all that was made on it. */
    @Override
    public void close() {
        vkDeviceWaitIdle(device);
        for (Commands commands : idle) commands.destroy();
        Vma.vmaDestroyAllocator(allocator);
        vkDestroyDevice(device, null);
        instance.close();
        instance.requireNoMessages();
    }
}
