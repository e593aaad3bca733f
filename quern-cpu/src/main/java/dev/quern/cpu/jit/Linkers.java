package dev.quern.cpu.jit;

import dev.quern.cpu.jit.LlvmApi.Fn1;
import dev.quern.cpu.jit.LlvmApi.Fn2;
import dev.quern.cpu.jit.LlvmApi.Fn3;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Links objects into the process. Each set has a linker to itself, so that names never clash;
 * making one takes longer than linking, so emptied ones are kept.
 */
public final class Linkers implements AutoCloseable {
    private static final int MOST_IDLE = 4;

    private final Llvm llvm;
    private final Deque<Long> idle = new ArrayDeque<>();
    private boolean closed;

    public Linkers(Llvm llvm) {
        this.llvm = llvm;
    }

    /** Links objects that may call each other, which stay until the result is closed. */
    public MachineCode link(List<byte[]> objects, String entryName) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
            long name = arena.allocateFrom(entryName).address();
            long linker = take(result);
            for (byte[] object : objects) {
                long buffer =
                        llvm.call(
                                Fn3.LLVMCreateMemoryBufferWithMemoryRangeCopy,
                                arena.allocateFrom(ValueLayout.JAVA_BYTE, object).address(),
                                object.length,
                                name);
                llvm.check(
                        llvm.call(Fn3.LLVMOrcLLJITAddObjectFile, linker, library(linker), buffer));
            }
            return new MachineCode(this, linker, entryName);
        }
    }

    long addressOf(long linker, String symbol) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
            long name = arena.allocateFrom(symbol).address();
            llvm.check(llvm.call(Fn3.LLVMOrcLLJITLookup, linker, result.address(), name));
            return result.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    private long library(long linker) {
        return llvm.call(Fn1.LLVMOrcLLJITGetMainJITDylib, linker);
    }

    private synchronized long take(MemorySegment result) {
        if (!idle.isEmpty()) return idle.pop();
        llvm.check(llvm.call(Fn2.LLVMOrcCreateLLJIT, result.address(), 0));
        return result.get(ValueLayout.JAVA_LONG, 0);
    }

    synchronized void release(long linker) {
        if (closed || idle.size() == MOST_IDLE) {
            llvm.check(llvm.call(Fn1.LLVMOrcDisposeLLJIT, linker));
            return;
        }
        llvm.check(llvm.call(Fn1.LLVMOrcJITDylibClear, library(linker)));
        idle.push(linker);
    }

    @Override
    public synchronized void close() {
        closed = true;
        while (!idle.isEmpty()) release(idle.pop());
    }
}
