package dev.quern.cpu.jit;

import dev.quern.cpu.plan.Processor;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** The loaded LLVM library. Each compilation has its own context, so threads can share this. */
public final class Llvm {
    private static final long OPTIMISE_DEFAULT = 2;
    private static final long POSITION_INDEPENDENT = 2;
    private static final long SMALL_CODE_MODEL = 3;

    /** What {@link #compile} writes, numbered as LLVM's file types are. */
    public enum Output {
        ASSEMBLY,
        OBJECT
    }

    private final SymbolLookup symbols = LlvmLibrary.load();
    private final String triple;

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
        return new Processor(
                takeMessage(call("LLVMGetHostCPUName")),
                takeMessage(call("LLVMGetHostCPUFeatures")));
    }

    long call(String function, long... arguments) {
        return NativeCall.call(symbols.findOrThrow(function), arguments);
    }

    /** Optimises a module with these passes and makes machine code for it. */
    public byte[] compile(String ir, String passes, Processor processor, Output output) {
        long context = call("LLVMContextCreate");
        try (Arena arena = Arena.ofConfined()) {
            long machine = targetMachine(processor, arena);
            try {
                long module = parse(context, ir, arena);
                optimise(module, machine, passes, arena);
                return emit(module, machine, output, arena);
            } finally {
                call("LLVMDisposeTargetMachine", machine);
            }
        } finally {
            call("LLVMContextDispose", context);
        }
    }

    private long targetMachine(Processor processor, Arena arena) {
        long name = arena.allocateFrom(triple).address();
        long target =
                produce(
                        arena,
                        (result, message) ->
                                call("LLVMGetTargetFromTriple", name, result, message));
        return call(
                "LLVMCreateTargetMachine",
                target,
                name,
                arena.allocateFrom(processor.name()).address(),
                arena.allocateFrom(processor.features()).address(),
                Long.getLong("level", OPTIMISE_DEFAULT),
                POSITION_INDEPENDENT,
                SMALL_CODE_MODEL);
    }

    /** The module belongs to the context. */
    private long parse(long context, String ir, Arena arena) {
        MemorySegment text = arena.allocateFrom(ir);
        long buffer =
                call(
                        "LLVMCreateMemoryBufferWithMemoryRange",
                        text.address(),
                        text.byteSize() - 1,
                        arena.allocateFrom("kernel").address(),
                        1);
        return produce(
                arena,
                (result, message) ->
                        call("LLVMParseIRInContext", context, buffer, result, message));
    }

    private void optimise(long module, long machine, String passes, Arena arena) {
        call("LLVMSetTarget", module, arena.allocateFrom(triple).address());
        long layout = call("LLVMCreateTargetDataLayout", machine);
        call("LLVMSetModuleDataLayout", module, layout);
        call("LLVMDisposeTargetData", layout);
        // A later pass would abort the process on a malformed module.
        produce(arena, (_, message) -> call("LLVMVerifyModule", module, 2, message));
        long options = call("LLVMCreatePassBuilderOptions");
        long error =
                call(
                        "LLVMRunPasses",
                        module,
                        arena.allocateFrom(passes).address(),
                        machine,
                        options);
        call("LLVMDisposePassBuilderOptions", options);
        check(error);
    }

    private byte[] emit(long module, long machine, Output output, Arena arena) {
        long buffer =
                produce(
                        arena,
                        (result, message) ->
                                call(
                                        "LLVMTargetMachineEmitToMemoryBuffer",
                                        machine,
                                        module,
                                        output.ordinal(),
                                        message,
                                        result));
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
    private long produce(Arena arena, LongBinaryOperator function) {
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
