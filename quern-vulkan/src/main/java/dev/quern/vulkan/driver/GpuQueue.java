package dev.quern.vulkan.driver;

import static org.lwjgl.vulkan.VK10.vkGetDeviceQueue;

import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkQueue;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;

/** A queue of a device, and the command buffers that are kept for it. Threads may share it. */
public final class GpuQueue {
    private final Gpu gpu;
    private final QueueFamilies.Choice choice;
    private final VkQueue handle;

    /** Those that no thread is using. Another thread's recording does not hold up their return. */
    private final Deque<Commands> idle = new ConcurrentLinkedDeque<>();

    private long submissions;

    GpuQueue(Gpu gpu, QueueFamilies.Choice choice) {
        this.gpu = gpu;
        this.choice = choice;
        try (MemoryStack stack = MemoryStack.stackPush()) {
            PointerBuffer made = stack.mallocPointer(1);
            vkGetDeviceQueue(gpu.device(), choice.number(), choice.index(), made);
            handle = new VkQueue(made.get(0), gpu.device());
        }
    }

    /**
     * Records commands and starts them. Threads record one at a time, in the order in which their
     * commands will run, so a recorder may keep track of what the device's memory will hold.
     */
    public synchronized Submission submit(Consumer<Commands> recorder) {
        gpu.requireNotLost();
        Commands commands = idle.pollFirst();
        if (commands == null) commands = new Commands(gpu, choice);
        try {
            commands.begin();
            recorder.accept(commands);
            long start = commands.submit(handle);
            submissions++;
            return new Submission(this, commands, start);
        } catch (RuntimeException | Error e) {
            commands.destroy();
            throw e;
        }
    }

    /** Submits, and waits. */
    public void run(Consumer<Commands> recorder) {
        try (Submission submission = submit(recorder)) {
            submission.await();
        }
    }

    void giveBack(Commands commands) {
        idle.push(commands);
    }

    synchronized long submissions() {
        return submissions;
    }

    void destroy() {
        idle.forEach(Commands::destroy);
    }
}
