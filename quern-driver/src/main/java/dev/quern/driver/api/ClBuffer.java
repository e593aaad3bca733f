package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

/** A buffer or a sub-buffer. */
final class ClBuffer extends ClMemory {
    private ClBuffer(
            ClContext context,
            @Nullable ClBuffer parent,
            MemoryView view,
            MemoryFlags flags,
            long hostPointer,
            PropertyList properties) {
        super(context, parent, view, flags, hostPointer, properties);
    }

    static ClBuffer of(long handle) {
        if (Handles.find(handle) instanceof ClBuffer buffer) return buffer;
        throw Handles.invalid(CL_INVALID_MEM_OBJECT, handle, "buffer");
    }

    /**
     * Makes a buffer.
     *
     * @param properties the address of its properties
     * @param at where the call's {@code flags}, {@code size} and {@code host_ptr} start
     */
    static ClBuffer create(Call call, long properties, int at) {
        ClContext context = ClContext.of(call.word(0));
        PropertyList list = readProperties(properties);
        MemoryFlags flags = MemoryFlags.of(call.word(at));
        long size = call.word(at + 1);
        long host = call.word(at + 2);
        if (!context.canAllocate(size))
            throw new Refusal(
                    CL_INVALID_BUFFER_SIZE,
                    "no device has buffers of " + Long.toUnsignedString(size) + " bytes");
        flags.requireFits(host);
        MemoryView view;
        if (flags.usesHostPointer()) view = context.wrap(host, size);
        else if (host != 0) view = context.copyOf(host, Rect.of(0, size), size);
        else view = context.core.allocate(size);
        return new ClBuffer(context, null, view, flags, host, list);
    }

    static ClBuffer createSub(Call call) {
        ClBuffer parent = of(call.word(0));
        require(parent.parent == null, CL_INVALID_MEM_OBJECT, "the buffer is a sub-buffer");
        MemoryFlags flags = parent.flags.narrowedTo(MemoryFlags.of(call.word(1)));
        if (call.integer(2) != CL_BUFFER_CREATE_TYPE_REGION)
            throw Refusal.unknown(CL_INVALID_VALUE, "buffer_create_type", call.integer(2));
        long region = call.pointer(3, "buffer_create_info");
        long origin = Pointers.getWord(region, 0);
        long size = Pointers.getWord(region, 1);
        require(size != 0, CL_INVALID_BUFFER_SIZE, "the size is 0");
        MemoryView view = parent.view.slice(origin, size);
        require(
                origin % HostStorage.ALIGNMENT == 0,
                CL_MISALIGNED_SUB_BUFFER_OFFSET,
                "the origin is no multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");
        return new ClBuffer(
                parent.context(),
                parent,
                view,
                flags,
                parent.hostPointer + origin,
                PropertyList.NONE);
    }

    @Override
    int type() {
        return CL_MEM_OBJECT_BUFFER;
    }
}
