package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageField;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Memory as one work-item sees it: the launch's allocations, and its own private bytes. */
final class InterpreterMemory {
    private final Allocations allocations;
    private final MemorySegment privateBytes;

    InterpreterMemory(Allocations allocations, long privateSize) {
        this.allocations = allocations;
        this.privateBytes = zeroed(privateSize);
    }

    /** Heap memory of up to 16 GiB. */
    static MemorySegment zeroed(long size) {
        return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(size, 8))])
                .asSlice(0, size);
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

    void copy(long to, long from, long size) {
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
