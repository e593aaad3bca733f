package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.HostFunction;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.HostTask;
import dev.quern.runtime.core.KernelArgument;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Transfer;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** The functions of shared virtual memory. All of it is fine-grained, so mapping only waits. */
final class SvmCalls {
    static final long CAPABILITIES =
            CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
                    | CL_DEVICE_SVM_FINE_GRAIN_BUFFER
                    | CL_DEVICE_SVM_ATOMICS;

    private static final long ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
    private static final long GRAIN = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
    private static final long LARGEST_ALIGNMENT = 2 << 20;

    private SvmCalls() {}

    static long allocate(Call call) {
        ClContext context = ClContext.of(call.word(0));
        long flags = call.word(1);
        long size = call.word(2);
        long alignment = Integer.toUnsignedLong(call.integer(3));
        if ((flags & ~(ACCESS | GRAIN)) != 0
                || Long.bitCount(flags & ACCESS) > 1
                || (flags & GRAIN) == CL_MEM_SVM_ATOMICS)
            throw Refusal.unknown(CL_INVALID_VALUE, "flags", flags);
        require(
                context.canAllocate(size),
                CL_INVALID_BUFFER_SIZE,
                "no device has memory of that size");
        require(
                Long.bitCount(alignment) <= 1 && alignment <= LARGEST_ALIGNMENT,
                CL_INVALID_VALUE,
                "the alignment is no power of two up to 2 MiB");
        MemoryView region =
                context.core
                        .shared()
                        .allocate(size, Math.max(alignment, 1), (flags & CL_MEM_SVM_ATOMICS) != 0);
        long address = region.allocation().sharedAddress();
        // Programs free it after they have released the context.
        context.retain();
        context.sharedByHost.put(address, region.allocation());
        return address;
    }

    static void free(ClContext context, long address) {
        if (address == 0) return;
        var allocation = context.sharedByHost.remove(address);
        if (allocation == null)
            throw new Refusal(
                    CL_INVALID_VALUE, "the pointer is not from clSVMAlloc, or has been freed");
        allocation.release();
        context.release();
    }

    static void requireOn(ClContext context) {
        for (ClDevice device : context.devices) {
            if (device.core.sharesMemory()) return;
        }
        throw new Refusal(CL_INVALID_OPERATION, "no device has shared virtual memory");
    }

    private static ClQueue requireOn(ClQueue queue) {
        require(
                queue.device.core.sharesMemory(),
                CL_INVALID_OPERATION,
                "the device has no shared virtual memory");
        return queue;
    }

    /**
     * A range of shared memory; null if it starts outside all. One that ends outside is refused.
     */
    static @Nullable MemoryView find(ClContext context, long address, long size, int status) {
        KernelArgument.Shared place = context.core.shared().find(address);
        if (place == null || (place.offset() == place.region().size() && size > 0)) return null;
        require(
                size <= place.region().size() - place.offset(),
                status,
                "the range passes the end of its shared allocation");
        return place.region().slice(place.offset(), size);
    }

    private static MemoryView view(ClQueue queue, long address, long size) {
        MemoryView view = find(queue.context(), address, size, CL_INVALID_VALUE);
        if (view != null) return view;
        throw new Refusal(CL_INVALID_VALUE, "the pointer is not into shared virtual memory");
    }

    static void enqueueFree(Call call) {
        ClQueue queue = requireOn(ClQueue.of(call.word(0)));
        int count = call.count(1);
        require(
                (count == 0) == (call.word(2) == 0),
                CL_INVALID_VALUE,
                "svm_pointers and its length disagree");
        long[] pointers = Pointers.getWords(call.word(2), count);
        long function = call.word(3);
        long data = call.word(4);

        Runnable action =
                () -> {
                    if (function != 0) callWith(pointers, function, queue, data);
                    else for (long pointer : pointers) free(queue.context(), pointer);
                };
        queue.enqueueHeld(call, 5, CL_COMMAND_SVM_FREE, new HostTask(List.of(), action));
    }

    private static void callWith(long[] pointers, long function, ClQueue queue, long data) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment array = arena.allocateFrom(ValueLayout.JAVA_LONG, pointers);
            HostFunction.call(function, queue.handle(), pointers.length, array.address(), data);
        }
    }

    /** A copy whose destination, source and size are the call's arguments from {@code at} on. */
    static Command copy(ClQueue queue, Call call, int at) {
        ClContext context = requireOn(queue).context();
        long size = call.word(at + 2);
        require(size >= 0, CL_INVALID_VALUE, "the size is out of range");
        long to = size == 0 ? call.word(at) : call.pointer(at, "dst_ptr");
        long from = size == 0 ? call.word(at + 1) : call.pointer(at + 1, "src_ptr");
        require(
                Math.abs(to - from) >= size,
                CL_MEM_COPY_OVERLAP,
                "the source and the destination overlap");
        MemoryView target = find(context, to, size, CL_INVALID_VALUE);
        MemoryView source = find(context, from, size, CL_INVALID_VALUE);
        if (target != null && source != null) return Transfer.copy(source, 0, target, 0, size);
        if (target != null) return Transfer.write(target, 0, Pointers.segment(from, size));
        MemorySegment host = Pointers.segment(to, size);
        if (source != null) return Transfer.read(source, 0, host);
        return new HostTask(List.of(), () -> host.copyFrom(Pointers.segment(from, size)));
    }

    static Command fill(ClQueue queue, Call call) {
        long address = call.pointer(1, "svm_ptr");
        MemorySegment pattern = BufferCommands.pattern(call, address);
        MemoryView view = view(requireOn(queue), address, call.word(4));
        return Transfer.fill(view, 0, view.size(), pattern);
    }

    static void enqueueCopy(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        queue.enqueue(call, 5, CL_COMMAND_SVM_MEMCPY, copy(queue, call, 2), call.flag(1));
    }

    static void enqueueMap(Call call) {
        ClQueue queue = requireOn(ClQueue.of(call.word(0)));
        Mappings.requireValid(call.word(2));
        require(call.word(4) != 0, CL_INVALID_VALUE, "the size is 0");
        Command wait = waitFor(List.of(view(queue, call.pointer(3, "svm_ptr"), call.word(4))));
        queue.enqueue(call, 5, CL_COMMAND_SVM_MAP, wait, call.flag(1));
    }

    static void enqueueUnmap(Call call) {
        ClQueue queue = requireOn(ClQueue.of(call.word(0)));
        var _ = view(queue, call.pointer(1, "svm_ptr"), 0);
        queue.enqueue(call, 2, CL_COMMAND_SVM_UNMAP, waitFor(List.of()));
    }

    static void enqueueMigration(Call call) {
        ClQueue queue = requireOn(ClQueue.of(call.word(0)));
        require(call.count(1) > 0, CL_INVALID_VALUE, "num_svm_pointers is 0");
        long[] pointers = Pointers.getWords(call.pointer(2, "svm_pointers"), call.count(1));
        ClMemory.requireMigrationFlags(call.word(4));
        var views = new ArrayList<MemoryView>();
        for (int i = 0; i < pointers.length; i++)
            views.add(
                    view(
                            queue,
                            pointers[i],
                            call.word(3) == 0 ? 0 : Pointers.getWord(call.word(3), i)));
        queue.enqueue(call, 5, CL_COMMAND_SVM_MIGRATE_MEM, waitFor(views));
    }

    private static Command waitFor(List<MemoryView> views) {
        return new HostTask(views, () -> {});
    }

    /** A kernel can reach all of its context's shared memory, so there is nothing to note. */
    static void setExecInfo(Call call) {
        ClContext context = ClKernel.of(call.word(0)).context();
        long size = call.word(2);
        switch (call.integer(1)) {
            case CL_KERNEL_EXEC_INFO_SVM_PTRS -> {
                requireOn(context);
                require(
                        size >= 0 && size % Long.BYTES == 0 && (size == 0 || call.word(3) != 0),
                        CL_INVALID_VALUE,
                        "the value is no array of pointers");
            }
            case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM -> {
                require(size == Integer.BYTES, CL_INVALID_VALUE, "the value is no cl_bool");
                require(
                        Pointers.getInt(call.pointer(3, "param_value")) == CL_FALSE,
                        CL_INVALID_OPERATION,
                        "kernels reach only memory from clSVMAlloc");
            }
            default -> throw Refusal.unknown(CL_INVALID_VALUE, "param_name", call.integer(1));
        }
    }
}
