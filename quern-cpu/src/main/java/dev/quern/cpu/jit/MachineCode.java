package dev.quern.cpu.jit;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** An object file, linked into the process until it is closed. */
public final class MachineCode implements AutoCloseable {
    private final Llvm llvm;
    private final long linker;
    private final MemorySegment entry;

    /** Each object has its own linker, so that names never clash and closing frees everything. */
    public MachineCode(Llvm llvm, byte[] object, String entryName) {
        this.llvm = llvm;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
            long name = arena.allocateFrom(entryName).address();
            llvm.check(llvm.call("LLVMOrcCreateLLJIT", result.address(), 0));
            linker = result.get(ValueLayout.JAVA_LONG, 0);
            long buffer =
                    llvm.call(
                            "LLVMCreateMemoryBufferWithMemoryRangeCopy",
                            arena.allocateFrom(ValueLayout.JAVA_BYTE, object).address(),
                            object.length,
                            name);
            llvm.check(
                    llvm.call(
                            "LLVMOrcLLJITAddObjectFile",
                            linker,
                            llvm.call("LLVMOrcLLJITGetMainJITDylib", linker),
                            buffer));
            llvm.check(llvm.call("LLVMOrcLLJITLookup", linker, result.address(), name));
            entry = MemorySegment.ofAddress(result.get(ValueLayout.JAVA_LONG, 0));
        }
    }

    /** Calls the entry point. */
    public void call(long... arguments) {
        NativeCall.call(entry, arguments);
    }

    @Override
    public void close() {
        llvm.check(llvm.call("LLVMOrcDisposeLLJIT", linker));
    }
}
