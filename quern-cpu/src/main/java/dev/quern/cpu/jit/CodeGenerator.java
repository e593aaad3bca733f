package dev.quern.cpu.jit;

import dev.quern.cpu.plan.Processor;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Turns IR text into code for one processor. Threads can share it. */
public final class CodeGenerator implements AutoCloseable {

    /** Changes whenever this class would make other code of the same IR and passes. */
    private static final String REVISION = "2";

    private static final long POSITION_INDEPENDENT = 2;
    private static final long SMALL_CODE_MODEL = 3;
    private static final long RETURN_STATUS = 2;

    /** What {@link #compile} writes, numbered as LLVM's file types are. */
    public enum Output {
        ASSEMBLY,
        OBJECT
    }

    /** How hard LLVM works on the IR. */
    public enum Effort {
        /** For control flow on which the register allocator would take minutes. */
        NONE(0, "function(early-cse)"),

        /** For huge kernels, on which the others take more than linear time. */
        LEAST(2, "function(early-cse)"),

        /**
         * For explicit vectors. The standard list takes ten times as long on them, and gains
         * nothing.
         */
        TIDY(
                2,
                "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),instsimplify,simplifycfg)"),
        /** For scalar loops, which LLVM may vectorize. */
        FULL(2, "default<O2>");

        private final int level;
        private final String passes;

        Effort(int level, String passes) {
            this.level = level;
            this.passes = passes;
        }
    }

    private final Llvm llvm;
    private final Processor processor;

    /** A target machine serves one thread at a time, and its tables take a while to fill. */
    private final Map<Integer, Deque<Long>> idleByLevel = new ConcurrentHashMap<>();

    public CodeGenerator(Llvm llvm, Processor processor) {
        this.llvm = llvm;
        this.processor = processor;
    }

    /** All that decides the result of {@link #compile}, apart from the IR. */
    public String settings(Effort effort) {
        return String.join(
                " ",
                LlvmLibrary.VERSION,
                REVISION,
                llvm.triple,
                processor.name(),
                processor.featureList(),
                effort.passes,
                Integer.toString(effort.level));
    }

    /** Optimises a module and makes machine code for it. */
    public byte[] compile(String ir, Effort effort, Output output) {
        if (effort == Effort.NONE || !processor.hasAvx512())
            return compile(ir, effort, false, output);
        for (boolean fenced : new boolean[] {false, true}) {
            byte[] object = compile(ir, effort, fenced, Output.OBJECT);
            if (!Avx512Faults.hasMaskedLogic(object))
                return output == Output.OBJECT ? object : compile(ir, effort, fenced, output);
        }
        // With no effort LLVM folds no loads.
        return compile(ir, Effort.NONE, false, output);
    }

    private byte[] compile(String ir, Effort effort, boolean fenced, Output output) {
        long context = llvm.call("LLVMContextCreate");
        try (Arena arena = Arena.ofConfined()) {
            Deque<Long> idleMachines =
                    idleByLevel.computeIfAbsent(effort.level, _ -> new ConcurrentLinkedDeque<>());
            Long idle = idleMachines.poll();
            long machine = idle != null ? idle : newMachine(effort.level, arena);
            try {
                long module = parse(context, ir, arena);
                optimise(module, machine, effort, arena);
                if (processor.hasAvx512()) {
                    var faults = new Avx512Faults(llvm, context, module, arena);
                    faults.unmarkTruncations();
                    if (fenced) faults.fenceSelects();
                }
                return emit(module, machine, output, arena);
            } finally {
                idleMachines.push(machine);
            }
        } finally {
            llvm.call("LLVMContextDispose", context);
        }
    }

    private long newMachine(int level, Arena arena) {
        long triple = arena.allocateFrom(llvm.triple).address();
        long target =
                llvm.produce(
                        arena,
                        (result, message) ->
                                llvm.call("LLVMGetTargetFromTriple", triple, result, message));
        return llvm.call(
                "LLVMCreateTargetMachine",
                target,
                triple,
                arena.allocateFrom(processor.name()).address(),
                arena.allocateFrom(processor.featureList()).address(),
                level,
                POSITION_INDEPENDENT,
                SMALL_CODE_MODEL);
    }

    /** The module belongs to the context. */
    private long parse(long context, String ir, Arena arena) {
        MemorySegment text = arena.allocateFrom(ir);
        long buffer =
                llvm.call(
                        "LLVMCreateMemoryBufferWithMemoryRange",
                        text.address(),
                        text.byteSize() - 1,
                        arena.allocateFrom("kernel").address(),
                        1);
        return llvm.produce(
                arena,
                (result, message) ->
                        llvm.call("LLVMParseIRInContext", context, buffer, result, message));
    }

    private void optimise(long module, long machine, Effort effort, Arena arena) {
        llvm.call("LLVMSetTarget", module, arena.allocateFrom(llvm.triple).address());
        long layout = llvm.call("LLVMCreateTargetDataLayout", machine);
        llvm.call("LLVMSetModuleDataLayout", module, layout);
        llvm.call("LLVMDisposeTargetData", layout);
        // A later pass would abort the process on a malformed module.
        llvm.produce(
                arena,
                (_, message) -> llvm.call("LLVMVerifyModule", module, RETURN_STATUS, message));
        long options = llvm.call("LLVMCreatePassBuilderOptions");
        llvm.call("LLVMPassBuilderOptionsSetSLPVectorization", options, 1);
        long error =
                llvm.call(
                        "LLVMRunPasses",
                        module,
                        arena.allocateFrom(effort.passes).address(),
                        machine,
                        options);
        llvm.call("LLVMDisposePassBuilderOptions", options);
        llvm.check(error);
    }

    private byte[] emit(long module, long machine, Output output, Arena arena) {
        return llvm.takeBuffer(
                llvm.produce(
                        arena,
                        (result, message) ->
                                llvm.call(
                                        "LLVMTargetMachineEmitToMemoryBuffer",
                                        machine,
                                        module,
                                        output.ordinal(),
                                        message,
                                        result)));
    }

    @Override
    public void close() {
        for (Deque<Long> idle : idleByLevel.values()) {
            for (Long machine; (machine = idle.poll()) != null; )
                llvm.call("LLVMDisposeTargetMachine", machine);
        }
    }
}
