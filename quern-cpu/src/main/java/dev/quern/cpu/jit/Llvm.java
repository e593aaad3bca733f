package dev.quern.cpu.jit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.cpu.jit.LlvmApi.Fn0;
import dev.quern.cpu.jit.LlvmApi.Fn1;
import dev.quern.cpu.jit.LlvmApi.Fn2;
import dev.quern.cpu.jit.LlvmApi.Fn3;
import dev.quern.cpu.jit.LlvmApi.Fn4;
import dev.quern.cpu.jit.LlvmApi.Fn5;
import dev.quern.cpu.jit.LlvmApi.Fn6;
import dev.quern.cpu.jit.LlvmApi.Fn7;
import dev.quern.runtime.spi.NativeCall;
import dev.quern.runtime.spi.NativeJars;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;

/** The loaded LLVM library, and the conventions of its C interface. */
public final class Llvm {
    public static final boolean IS_ARM = NativeJars.MACHINE.equals("arm64");

    final LlvmLibrary library = LlvmLibrary.load();
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();
    final String triple;

    public Llvm() {
        initialize(List.of("TargetInfo", "Target", "TargetMC", "AsmPrinter"));
        triple = takeMessage(call(Fn0.LLVMGetDefaultTargetTriple));
    }

    /** Registers parts of the host's back end. */
    void initialize(List<String> parts) {
        String backEnd = IS_ARM ? "AArch64" : "X86";
        // LLVM's registry of targets is not safe for two threads to fill.
        synchronized (Llvm.class) {
            for (String part : parts) invoke("LLVMInitialize" + backEnd + part);
        }
    }

    /** The CPU that this process runs on. */
    public Processor host() {
        return Processor.of(
                takeMessage(call(Fn0.LLVMGetHostCPUName)),
                takeMessage(call(Fn0.LLVMGetHostCPUFeatures)));
    }

    long call(Fn0 function) {
        return invoke(function.name());
    }

    long call(Fn1 function, long a) {
        return invoke(function.name(), a);
    }

    long call(Fn2 function, long a, long b) {
        return invoke(function.name(), a, b);
    }

    long call(Fn3 function, long a, long b, long c) {
        return invoke(function.name(), a, b, c);
    }

    long call(Fn4 function, long a, long b, long c, long d) {
        return invoke(function.name(), a, b, c, d);
    }

    long call(Fn5 function, long a, long b, long c, long d, long e) {
        return invoke(function.name(), a, b, c, d, e);
    }

    long call(Fn6 function, long a, long b, long c, long d, long e, long f) {
        return invoke(function.name(), a, b, c, d, e, f);
    }

    long call(Fn7 function, long a, long b, long c, long d, long e, long f, long g) {
        return invoke(function.name(), a, b, c, d, e, f, g);
    }

    private long invoke(String function, long... arguments) {
        MemorySegment address = functions.get(function);
        if (address == null) {
            address = library.symbols().findOrThrow(function);
            functions.put(function, address);
        }
        return NativeCall.call(address, arguments);
    }

    /** The contents of a memory buffer, which is then freed. */
    byte[] takeBuffer(long buffer) {
        byte[] bytes =
                MemorySegment.ofAddress(call(Fn1.LLVMGetBufferStart, buffer))
                        .reinterpret(call(Fn1.LLVMGetBufferSize, buffer))
                        .toArray(ValueLayout.JAVA_BYTE);
        call(Fn1.LLVMDisposeMemoryBuffer, buffer);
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
        long message = call(Fn1.LLVMGetErrorMessage, error);
        String text = string(message);
        call(Fn1.LLVMDisposeErrorMessage, message);
        throw new IllegalStateException("LLVM: " + text);
    }

    private String takeMessage(long message) {
        String text = string(message);
        call(Fn1.LLVMDisposeMessage, message);
        return text;
    }

    private static String string(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Long.MAX_VALUE).getString(0);
    }
}
