package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Marker;

/**
 * The commands that a command buffer takes as well as a queue. Each has the same arguments in both
 * functions, from after the queue up to the wait list.
 */
enum Recordable {
    BARRIER(CL_COMMAND_BARRIER, 1),
    COPY_BUFFER(CL_COMMAND_COPY_BUFFER, 6),
    COPY_BUFFER_RECT(CL_COMMAND_COPY_BUFFER_RECT, 10),
    COPY_BUFFER_TO_IMAGE(CL_COMMAND_COPY_BUFFER_TO_IMAGE, 6),
    COPY_IMAGE(CL_COMMAND_COPY_IMAGE, 6),
    COPY_IMAGE_TO_BUFFER(CL_COMMAND_COPY_IMAGE_TO_BUFFER, 6),
    FILL_BUFFER(CL_COMMAND_FILL_BUFFER, 6),
    FILL_IMAGE(CL_COMMAND_FILL_IMAGE, 5),
    KERNEL(CL_COMMAND_NDRANGE_KERNEL, 6),
    /** The enqueueing function has one more argument, which makes it block. */
    SVM_COPY(CL_COMMAND_SVM_MEMCPY, 4),
    SVM_FILL(CL_COMMAND_SVM_MEMFILL, 5);

    private final int type;
    final int waitListAt;

    Recordable(int type, int waitListAt) {
        this.type = type;
        this.waitListAt = waitListAt;
    }

    void enqueue(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        queue.enqueue(call, waitListAt, type, make(queue, call));
    }

    Command make(ClQueue queue, Call call) {
        return switch (this) {
            case BARRIER -> Marker.barrier();
            case COPY_BUFFER -> BufferCommands.copy(queue, call);
            case COPY_BUFFER_RECT -> BufferCommands.copyRect(queue, call);
            case COPY_BUFFER_TO_IMAGE -> ImageCommands.copyFromBuffer(queue, call);
            case COPY_IMAGE -> ImageCommands.copy(queue, call);
            case COPY_IMAGE_TO_BUFFER -> ImageCommands.copyToBuffer(queue, call);
            case FILL_BUFFER -> BufferCommands.fill(queue, call);
            case FILL_IMAGE -> ImageCommands.fill(queue, call);
            case KERNEL -> Launches.of(queue, call);
            case SVM_COPY -> SvmCalls.copy(queue, call, 1);
            case SVM_FILL -> SvmCalls.fill(queue, call);
        };
    }
}
