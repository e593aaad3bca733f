package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Migration;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;

/** A {@code cl_mem}. */
abstract sealed class ClMemory extends ClObject permits ClBuffer, ClImage, ClPipe {
    final MemoryView view;
    final MemoryFlags flags;
    final Mappings mappings = new Mappings();

    /** The host's memory behind it, with {@code CL_MEM_USE_HOST_PTR}; otherwise 0. */
    final long hostPointer;

    /** The object whose memory it lies in. Null if it has its own. */
    final @Nullable ClMemory parent;

    private final ClContext context;
    private final PropertyList properties;

    /** Without a parent, this takes over the caller's reference to the view's allocation. */
    ClMemory(
            ClContext context,
            @Nullable ClMemory parent,
            MemoryView view,
            MemoryFlags flags,
            long hostPointer,
            PropertyList properties) {
        super(parent == null ? context : parent);
        this.context = context;
        this.parent = parent;
        this.view = view.forKernels(flags.kernelAccess());
        this.flags = flags;
        this.hostPointer = flags.usesHostPointer() ? hostPointer : 0;
        this.properties = properties;
    }

    static ClMemory of(long handle) {
        if (Handles.find(handle) instanceof ClMemory memory) return memory;
        throw Handles.invalid(CL_INVALID_MEM_OBJECT, handle, "memory object");
    }

    /** No extension of Quern's has a property of memory objects. */
    static PropertyList readProperties(long address) {
        return PropertyList.read(address, CL_INVALID_PROPERTY);
    }

    @Override
    final ClContext context() {
        return context;
    }

    /** Its {@code cl_mem_object_type}. */
    abstract int type();

    static void getInfo(Call call) {
        ClMemory memory = of(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_MEM_TYPE -> Answer.ints(memory.type());
                    case CL_MEM_FLAGS -> memory.flags.answer();
                    case CL_MEM_SIZE -> Answer.words(memory.view.size());
                    case CL_MEM_HOST_PTR -> Answer.words(memory.hostPointer);
                    case CL_MEM_MAP_COUNT -> Answer.ints(memory.mappings.count());
                    case CL_MEM_REFERENCE_COUNT -> memory.referenceCount();
                    case CL_MEM_CONTEXT -> Answer.words(memory.context.handle());
                    case CL_MEM_ASSOCIATED_MEMOBJECT -> Answer.words(handleOf(memory.parent));
                    case CL_MEM_OFFSET ->
                            Answer.words(
                                    memory instanceof ClBuffer && memory.parent != null
                                            ? memory.view.offset() - memory.parent.view.offset()
                                            : 0);
                    case CL_MEM_USES_SVM_POINTER -> Answer.bool(memory.isShared());
                    case CL_MEM_PROPERTIES -> memory.properties.answer();
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    /** The host may free its own memory in the callback, so that waits for every command. */
    static void setDestructorCallback(Call call) {
        ClMemory memory = of(call.word(0));
        boolean ownsAllocation = memory.parent == null && !memory.isShared();
        memory.addDestructor(ownsAllocation ? memory.view.allocation() : memory, call);
    }

    private boolean isShared() {
        return view.allocation().sharedAddress() != 0;
    }

    static void requireMigrationFlags(long flags) {
        if ((flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) != 0)
            throw Refusal.unknown(CL_INVALID_VALUE, "flags", flags);
    }

    static void enqueueMigration(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        require(call.count(1) > 0, CL_INVALID_VALUE, "num_mem_objects is 0");
        long flags = call.word(3);
        requireMigrationFlags(flags);
        var views = new ArrayList<MemoryView>();
        for (long handle : Pointers.getWords(call.pointer(2, "mem_objects"), call.count(1))) {
            ClMemory memory = of(handle);
            queue.context().requireOwns(memory, "a memory object");
            // The host reaches memory wherever it is.
            if ((flags & CL_MIGRATE_MEM_OBJECT_HOST) == 0) views.add(memory.view);
        }
        boolean keepsContents = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0;
        queue.enqueue(call, 4, CL_COMMAND_MIGRATE_MEM_OBJECTS, new Migration(views, keepsContents));
    }

    @Override
    final void dispose() {
        mappings.releaseAll();
        if (parent == null) view.allocation().release();
    }
}
