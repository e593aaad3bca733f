package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;
import static org.lwjgl.opencl.KHRCommandBuffer.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.PropertyList;
import dev.quern.runtime.core.Recording;

/**
 * A {@code cl_command_buffer_khr}. Its commands run in the order of their recording, which meets
 * every sync point. A sync point is a command's position, from 1.
 */
final class ClCommandBuffer extends ClObject {
    /** The extension is provisional, and its functions differ between versions. */
    static final int VERSION = Answer.version(0, 9) + 8;

    static final long CAPABILITIES = CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR;

    private final ClQueue queue;
    private final PropertyList properties;
    private final Recording core;
    private volatile boolean isFinal;

    private ClCommandBuffer(ClQueue queue, PropertyList properties) {
        super(queue);
        this.queue = queue;
        this.properties = properties;
        core = new Recording(queue.core);
    }

    static ClCommandBuffer of(long handle) {
        if (Handles.find(handle) instanceof ClCommandBuffer buffer) return buffer;
        throw Handles.invalid(CL_INVALID_COMMAND_BUFFER_KHR, handle, "command buffer");
    }

    static ClCommandBuffer create(Call call) {
        ClQueue queue = onlyQueue(call);
        var properties =
                PropertyList.read(call.word(2), CL_INVALID_VALUE, CL_COMMAND_BUFFER_FLAGS_KHR);
        require(
                properties.get(CL_COMMAND_BUFFER_FLAGS_KHR, 0) == 0,
                CL_INVALID_VALUE,
                "a command buffer has no flags");
        return new ClCommandBuffer(queue, properties);
    }

    private static ClQueue onlyQueue(Call call) {
        require(call.integer(0) == 1, CL_INVALID_VALUE, "a command buffer has one queue");
        return ClQueue.of(Pointers.getWord(call.pointer(1, "queues"), 0));
    }

    synchronized void finish() {
        requireRecording();
        isFinal = true;
    }

    private void requireRecording() {
        require(!isFinal, CL_INVALID_OPERATION, "the command buffer has been finalized");
    }

    static void record(Recordable kind, Call call) {
        ClCommandBuffer buffer = of(call.word(0));
        require(call.word(1) == 0, CL_INVALID_COMMAND_QUEUE, "command_queue is not null");
        PropertyList.read(call.word(2), CL_INVALID_VALUE);
        buffer.add(kind, call.without(2));
    }

    private synchronized void add(Recordable kind, Call call) {
        requireRecording();
        int at = kind.waitListAt;
        require(call.word(at + 3) == 0, CL_INVALID_VALUE, "mutable_handle is not null");
        long count = Integer.toUnsignedLong(call.integer(at));
        long list = call.word(at + 1);
        require(
                (count == 0) == (list == 0),
                CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                "the wait list and its length disagree");
        for (long i = 0; i < count; i++) {
            int point = Pointers.getInt(list + i * Integer.BYTES);
            require(
                    point > 0 && point <= core.size(),
                    CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                    "a sync point is not of this command buffer");
        }
        Pointers.putInt(call.word(at + 2), core.add(kind.make(queue, call)));
    }

    static void enqueue(Call call) {
        ClCommandBuffer buffer = of(call.word(2));
        require(buffer.isFinal, CL_INVALID_OPERATION, "the command buffer has not been finalized");
        ClQueue queue = call.integer(0) == 0 && call.word(1) == 0 ? buffer.queue : onlyQueue(call);
        buffer.context().requireOwns(queue, "the queue");
        require(
                queue.device == buffer.queue.device,
                CL_INVALID_DEVICE,
                "the queue is of another device");
        queue.enqueue(call, 3, CL_COMMAND_COMMAND_BUFFER_KHR, buffer.core.play(queue.core));
    }

    static void getInfo(Call call) {
        ClCommandBuffer buffer = of(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_COMMAND_BUFFER_QUEUES_KHR -> Answer.words(buffer.queue.handle());
                    case CL_COMMAND_BUFFER_NUM_QUEUES_KHR -> Answer.ints(1);
                    case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR -> buffer.referenceCount();
                    case CL_COMMAND_BUFFER_STATE_KHR ->
                            Answer.ints(
                                    buffer.isFinal
                                            ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                            : CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
                    case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR -> buffer.properties.answer();
                    case CL_COMMAND_BUFFER_CONTEXT_KHR -> Answer.words(buffer.context().handle());
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    @Override
    ClContext context() {
        return queue.context();
    }

    @Override
    void dispose() {
        core.release();
    }
}
