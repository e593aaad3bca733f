package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.Access;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Counted;
import dev.quern.runtime.core.Mapping;

import java.util.ArrayList;
import java.util.List;

/** The parts of one memory object that the host has mapped. */
final class Mappings {
    private static final long FLAGS = CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

    /**
     * One mapping.
     *
     * @param held what keeps its memory until it is unmapped
     */
    record Mapped(long address, Command map, Command unmap, Counted held) {
        static Mapped of(Mapping mapping) {
            return new Mapped(mapping.segment().address(), mapping.map(), mapping.unmap(), mapping);
        }
    }

    private final List<Mapped> open = new ArrayList<>(0);

    static void requireValid(long flags) {
        boolean invalidates = (flags & CL_MAP_WRITE_INVALIDATE_REGION) != 0;
        if ((flags & ~FLAGS) != 0 || (invalidates && flags != CL_MAP_WRITE_INVALIDATE_REGION))
            throw Refusal.unknown(CL_INVALID_VALUE, "map flags", flags);
    }

    /** What {@code cl_map_flags} ask for, if the object's own flags allow it. */
    static Access access(ClMemory memory, long flags) {
        requireValid(flags);
        if ((flags & CL_MAP_READ) != 0) memory.flags.requireHostReads();
        if ((flags & ~CL_MAP_READ) != 0) memory.flags.requireHostWrites();
        if (flags == CL_MAP_WRITE_INVALIDATE_REGION) return Access.WRITE_ONLY;
        return flags == CL_MAP_READ ? Access.READ_ONLY : Access.READ_WRITE;
    }

    /**
     * Enqueues a mapping, and returns its address.
     *
     * @param at where the call's wait list starts
     */
    long enqueueMap(ClQueue queue, Call call, int at, int type, Mapped mapped) {
        try {
            queue.enqueue(call, at, type, mapped.map(), call.flag(2));
        } catch (RuntimeException e) {
            mapped.held().release();
            throw e;
        }
        add(mapped);
        return mapped.address();
    }

    static void enqueueUnmap(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClMemory memory = ClMemory.of(call.word(1));
        queue.context().requireOwns(memory, "the memory object");
        Mapped mapped = memory.mappings.remove(call.word(2));
        try {
            queue.enqueue(call, 3, CL_COMMAND_UNMAP_MEM_OBJECT, mapped.unmap());
        } catch (RuntimeException e) {
            memory.mappings.add(mapped);
            throw e;
        }
        mapped.held().release();
    }

    private synchronized void add(Mapped mapped) {
        open.add(mapped);
    }

    private synchronized Mapped remove(long address) {
        for (int i = open.size() - 1; i >= 0; i--) {
            if (open.get(i).address() == address) return open.remove(i);
        }
        throw new Refusal(CL_INVALID_VALUE, "the pointer is no mapping of the memory object");
    }

    synchronized int count() {
        return open.size();
    }

    synchronized void releaseAll() {
        while (!open.isEmpty()) open.removeLast().held().release();
    }
}
