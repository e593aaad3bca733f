package dev.quern.cpu.jit;

import dev.quern.back.simd.isa.Processor;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;

/** The loaded LLVM library, and the conventions of its C interface. */
public final class Llvm {
    private final SymbolLookup symbols = LlvmLibrary.load();
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();
    final String triple;

    public Llvm() {
        String backEnd = LlvmLibrary.isArm() ? "AArch64" : "X86";
        // LLVM's registry of targets is not safe for two threads to fill.
        synchronized (Llvm.class) {
            for (String part : List.of("TargetInfo", "Target", "TargetMC", "AsmPrinter"))
                call("LLVMInitialize" + backEnd + part);
        }
        triple = takeMessage(call("LLVMGetDefaultTargetTriple"));
    }

    /** The CPU that this process runs on. */
    public Processor host() {
        return Processor.of(
                takeMessage(call("LLVMGetHostCPUName")),
                takeMessage(call("LLVMGetHostCPUFeatures")));
    }

    long call(String function, long... arguments) {
        MemorySegment address = functions.get(function);
        if (address == null) {
            address = symbols.findOrThrow(function);
            functions.put(function, address);
        }
        return NativeCall.call(address, arguments);
    }

    /** The contents of a memory buffer, which is then freed. */
    byte[] takeBuffer(long buffer) {
        byte[] bytes =
                MemorySegment.ofAddress(call("LLVMGetBufferStart", buffer))
                        .reinterpret(call("LLVMGetBufferSize", buffer))
                        .toArray(ValueLayout.JAVA_BYTE);
        call("LLVMDisposeMemoryBuffer", buffer);
        return bytes;
    }

    /**
     * Runs a function that takes places for its result and a message, and returns whether it
     * failed.
     */
    long produce(Arena arena, LongBinaryOperator function) {
        MemorySegment places = arena.allocate(ValueLayout.JAVA_LONG, 2);
        boolean failed =
                (int) function.applyAsLong(places.address(), places.address() + Long.BYTES) != 0;
        long message = places.getAtIndex(ValueLayout.JAVA_LONG, 1);
        String text = message == 0 ? "" : takeMessage(message);
        if (failed) throw new IllegalStateException("LLVM: " + text);
        return places.getAtIndex(ValueLayout.JAVA_LONG, 0);
    }

    void check(long error) {
        if (error == 0) return;
        long message = call("LLVMGetErrorMessage", error);
        String text = string(message);
        call("LLVMDisposeErrorMessage", message);
        throw new IllegalStateException("LLVM: " + text);
    }

    private String takeMessage(long message) {
        String text = string(message);
        call("LLVMDisposeMessage", message);
        return text;
    }

    private static String string(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE).getString(0);
    }
}
