package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageField;
import dev.quern.ir.Flags;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.Consumer;

/** Memory as one work-item sees it: the launch's allocations, and its own private bytes. */
final class InterpreterMemory {
    /** The bytes of an access that are in bounds: so many, after those that it skips. */
    record Part(long skipped, long size) {}

    private final Allocations allocations;
    private final MemorySegment privateBytes;

    private final @Nullable Consumer<MemoryFault> badReads;

    InterpreterMemory(
            Allocations allocations, long privateSize, @Nullable Consumer<MemoryFault> badReads) {
        this.badReads = badReads;
        this.allocations = allocations;
        this.privateBytes = zeroed(privateSize);
    }

    /** Heap memory of up to 16 GiB. */
    static MemorySegment zeroed(long size) {
        return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(size, 8))])
                .asSlice(0, size);
    }

    /** Makes a step's load, which may be a bad read that is tolerated. */
    void load(Step s, long[] registers) {
        long pointer = registers[s.a];
        int size = (s.bits + 7) >> 3;
        Part part = tolerate(s, pointer, (long) size * s.lanes, size);
        if (part == null) {
            load(pointer, s.bits, s.lanes, registers, s.to);
            return;
        }
        Arrays.fill(registers, s.to, s.to + s.lanes, 0);
        if (part.size == 0) return;
        int first = s.to + (int) part.skipped / size;
        load(pointer + part.skipped, s.bits, (int) part.size / size, registers, first);
    }

    /** If a read is bad but tolerated, the whole elements of it that are in bounds; else null. */
    @Nullable Part toleratedPart(Step s, long pointer, long size, int element) {
        if (badReads == null || s.source.has(Flags.ATOMIC)) return null;
        Allocation allocation = allocations.of(pointer);
        if (allocation == null) return new Part(0, 0);
        long offset = Pointers.offset(pointer);
        if (allocation.contains(offset, size)) return null;
        long skipped = Math.ceilDiv(Math.max(0, -offset), element) * element;
        long inside = Math.min(size, allocation.size() - offset) - skipped;
        return inside < element ? new Part(0, 0) : new Part(skipped, inside - inside % element);
    }

    private @Nullable Part tolerate(Step s, long pointer, long size, int element) {
        Part part = toleratedPart(s, pointer, size, element);
        if (part != null && badReads != null)
            badReads.accept(new MemoryFault(allocations.of(pointer), pointer, size, false));
        return part;
    }

    /** Reads {@code lanes} numbers of {@code bits} bits into the registers from {@code first}. */
    void load(long pointer, int bits, int lanes, long[] registers, int first) {
        int size = (bits + 7) >> 3;
        Allocation allocation = check(pointer, (long) size * lanes, false);
        MemorySegment memory = memoryOf(allocation);
        long at = allocation.start() + Pointers.offset(pointer);
        for (int lane = 0; lane < lanes; lane++, at += size) {
            registers[first + lane] = read(memory, at, size) & Arithmetic.mask(bits);
        }
    }

    void store(long pointer, int bits, int lanes, long[] registers, int first) {
        int size = (bits + 7) >> 3;
        Allocation allocation = check(pointer, (long) size * lanes, true);
        MemorySegment memory = memoryOf(allocation);
        long at = allocation.start() + Pointers.offset(pointer);
        for (int lane = 0; lane < lanes; lane++, at += size) {
            write(memory, at, size, registers[first + lane]);
        }
    }

    void copy(Step s, long to, long from, long size) {
        if (size == 0) return;
        Part part = tolerate(s, from, size, 1);
        if (part == null) {
            copy(to, from, size);
            return;
        }
        check(to, size, true);
        copy(to + part.skipped, from + part.skipped, part.size);
        long end = part.skipped + part.size;
        fill(to, (byte) 0, part.skipped);
        fill(to + end, (byte) 0, size - end);
    }

    private void copy(long to, long from, long size) {
        if (size == 0) return;
        MemorySegment source = range(from, size, false);
        range(to, size, true).copyFrom(source);
    }

    void fill(long to, byte value, long size) {
        if (size > 0) range(to, size, true).fill(value);
    }

    /** Whether a {@link #store} with these arguments would change nothing. */
    boolean holds(long pointer, int bits, int lanes, long[] registers, int first) {
        int size = (bits + 7) >> 3;
        Allocation allocation = check(pointer, (long) size * lanes, false);
        long at = allocation.start() + Pointers.offset(pointer);
        for (int lane = 0; lane < lanes; lane++, at += size) {
            if ((read(memoryOf(allocation), at, size) & Arithmetic.mask(bits))
                    != registers[first + lane]) return false;
        }
        return true;
    }

    boolean areEqual(long first, long second, long size) {
        return range(first, size, false).mismatch(range(second, size, false)) < 0;
    }

    boolean isFilled(long pointer, byte value, long size) {
        return (byte) read(range(pointer, 1, false), 0, 1) == value
                && areEqual(pointer, pointer + 1, size - 1);
    }

    /** The number of the address space that a pointer leads to; generic if it leads nowhere. */
    int addressSpace(long pointer) {
        Allocation allocation = allocations.of(pointer);
        return (allocation == null ? AddressSpace.GENERIC : allocation.space()).number();
    }

    int imageInfo(long handle, int field) {
        Allocation allocation = allocations.of(handle);
        ImageDescriptor image = allocation == null ? null : allocation.image();
        if (image == null) throw new MemoryFault(null, handle, Integer.BYTES, false);
        return image.field(ImageField.numbered(field));
    }

    /** The allocation that allows this access. */
    Allocation check(long pointer, long size, boolean isWrite) {
        Allocation allocation = allocations.of(pointer);
        if (allocation == null
                || !allocation.contains(Pointers.offset(pointer), size)
                || (isWrite && allocation.isReadOnly())) {
            throw new MemoryFault(allocation, pointer, size, isWrite);
        }
        return allocation;
    }

    private MemorySegment range(long pointer, long size, boolean isWrite) {
        Allocation allocation = check(pointer, size, isWrite);
        return memoryOf(allocation).asSlice(allocation.start() + Pointers.offset(pointer), size);
    }

    private MemorySegment memoryOf(Allocation allocation) {
        MemorySegment shared = allocation.memory();
        return shared == null ? privateBytes : shared;
    }

    private static long read(MemorySegment memory, long at, int size) {
        if (size == 4) return memory.get(ValueLayout.JAVA_INT_UNALIGNED, at);
        if (size == 8) return memory.get(ValueLayout.JAVA_LONG_UNALIGNED, at);
        long bits = 0;
        for (int i = 0; i < size; i++) {
            bits |= Byte.toUnsignedLong(memory.get(ValueLayout.JAVA_BYTE, at + i)) << (8 * i);
        }
        return bits;
    }

    private static void write(MemorySegment memory, long at, int size, long bits) {
        if (size == 4) {
            memory.set(ValueLayout.JAVA_INT_UNALIGNED, at, (int) bits);
        } else if (size == 8) {
            memory.set(ValueLayout.JAVA_LONG_UNALIGNED, at, bits);
        } else {
            for (int i = 0; i < size; i++) {
                memory.set(ValueLayout.JAVA_BYTE, at + i, (byte) (bits >> (8 * i)));
            }
        }
    }
}
