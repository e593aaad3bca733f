package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.Access;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Mapping;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.core.Transfer;

import java.lang.foreign.MemorySegment;

/** The commands on buffers. */
final class BufferCommands {
    private static final int LONGEST_PATTERN = 128;

    private BufferCommands() {}

    /** A buffer of the queue's context. */
    static ClBuffer buffer(ClQueue queue, long handle) {
        ClBuffer buffer = ClBuffer.of(handle);
        queue.context().requireOwns(buffer, "the buffer");
        return buffer;
    }

    /** A read or a write between a rectangle of a memory object and one at a host's address. */
    static Transfer withHost(
            ClMemory memory, Rect rect, long host, Rect hostRect, boolean isWrite) {
        if (isWrite) memory.flags.requireHostWrites();
        else memory.flags.requireHostReads();
        memory.view.requireInside(rect.offset(), rect.span());
        MemorySegment segment = Pointers.segment(host + hostRect.offset(), hostRect.span());
        Rect inSegment = hostRect.movedBy(-hostRect.offset());
        return isWrite
                ? Transfer.write(memory.view, rect, segment, inSegment)
                : Transfer.read(memory.view, rect, segment, inSegment);
    }

    /** A copy between rectangles that must share no byte. */
    static Transfer copy(ClMemory from, Rect rect, ClMemory to, Rect toRect) {
        Transfer copy = Transfer.copy(from.view, rect, to.view, toRect);
        require(
                from.view.allocation() != to.view.allocation()
                        || !rect.movedBy(from.view.offset())
                                .overlaps(toRect.movedBy(to.view.offset())),
                CL_MEM_COPY_OVERLAP,
                "the source and the destination overlap");
        return copy;
    }

    static void readOrWrite(Call call, boolean isWrite) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClBuffer buffer = buffer(queue, call.word(1));
        long size = call.word(4);
        Transfer transfer =
                withHost(
                        buffer,
                        Rect.of(call.word(3), size),
                        call.pointer(5, "ptr"),
                        Rect.of(0, size),
                        isWrite);
        queue.enqueue(
                call,
                6,
                isWrite ? CL_COMMAND_WRITE_BUFFER : CL_COMMAND_READ_BUFFER,
                transfer,
                call.flag(2));
    }

    static void readOrWriteRect(Call call, boolean isWrite) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClBuffer buffer = buffer(queue, call.word(1));
        long[] region = region(call, 5);
        Rect rect = rect(triple(call, 3, "buffer_origin"), region, call.word(6), call.word(7));
        Rect hostRect = rect(triple(call, 4, "host_origin"), region, call.word(8), call.word(9));
        Transfer transfer = withHost(buffer, rect, call.pointer(10, "ptr"), hostRect, isWrite);
        queue.enqueue(
                call,
                11,
                isWrite ? CL_COMMAND_WRITE_BUFFER_RECT : CL_COMMAND_READ_BUFFER_RECT,
                transfer,
                call.flag(2));
    }

    static Transfer copy(ClQueue queue, Call call) {
        ClBuffer from = buffer(queue, call.word(1));
        ClBuffer to = buffer(queue, call.word(2));
        long size = call.word(5);
        return copy(from, Rect.of(call.word(3), size), to, Rect.of(call.word(4), size));
    }

    static Transfer copyRect(ClQueue queue, Call call) {
        ClBuffer from = buffer(queue, call.word(1));
        ClBuffer to = buffer(queue, call.word(2));
        long[] region = region(call, 5);
        Rect rect = rect(triple(call, 3, "src_origin"), region, call.word(6), call.word(7));
        Rect toRect = rect(triple(call, 4, "dst_origin"), region, call.word(8), call.word(9));
        require(
                from != to
                        || rect.rowPitch() == toRect.rowPitch()
                        || rect.slicePitch() == toRect.slicePitch(),
                CL_INVALID_VALUE,
                "one buffer is given two sets of pitches");
        return copy(from, rect, to, toRect);
    }

    static Transfer fill(ClQueue queue, Call call) {
        ClBuffer buffer = buffer(queue, call.word(1));
        long offset = call.word(4);
        return Transfer.fill(buffer.view, offset, call.word(5), pattern(call, offset));
    }

    /** The pattern of a fill that starts at this offset or address. */
    static MemorySegment pattern(Call call, long start) {
        long length = call.word(3);
        require(
                length > 0 && length <= LONGEST_PATTERN && Long.bitCount(length) == 1,
                CL_INVALID_VALUE,
                "pattern_size is no power of two up to 128");
        require(start % length == 0, CL_INVALID_VALUE, "the start is no multiple of pattern_size");
        return Pointers.segment(call.pointer(2, "pattern"), length);
    }

    static long map(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClBuffer buffer = buffer(queue, call.word(1));
        Access access = Mappings.access(buffer, call.word(3));
        require(call.word(5) != 0, CL_INVALID_VALUE, "the size is 0");
        Mapping mapping =
                Mapping.of(queue.core, buffer.view, Rect.of(call.word(4), call.word(5)), access);
        return buffer.mappings.enqueueMap(
                queue, call, 6, CL_COMMAND_MAP_BUFFER, Mappings.Mapped.of(mapping));
    }

    static long[] triple(Call call, int index, String name) {
        return Pointers.getWords(call.pointer(index, name), 3);
    }

    static long[] region(Call call, int index) {
        long[] region = triple(call, index, "region");
        require(
                region[0] > 0 && region[1] > 0 && region[2] > 0,
                CL_INVALID_VALUE,
                "the region is empty");
        return region;
    }

    /** A rectangle of bytes. A pitch of 0 stands for no gaps. */
    static Rect rect(long[] origin, long[] region, long rowPitch, long slicePitch) {
        require(
                (origin[0] | origin[1] | origin[2]) >= 0,
                CL_INVALID_VALUE,
                "the origin is out of range");
        try {
            long row = rowPitch == 0 ? region[0] : rowPitch;
            long slice = slicePitch == 0 ? Math.multiplyExact(row, region[1]) : slicePitch;
            long start =
                    Math.addExact(
                            Math.multiplyExact(origin[2], slice),
                            Math.multiplyExact(origin[1], row));
            return new Rect(
                    Math.addExact(start, origin[0]), region[0], region[1], region[2], row, slice);
        } catch (ArithmeticException _) {
            throw new Refusal(CL_INVALID_VALUE, "the rectangle is out of range");
        }
    }
}
