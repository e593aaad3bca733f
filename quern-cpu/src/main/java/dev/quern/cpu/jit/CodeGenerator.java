package dev.quern.cpu.jit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.cpu.jit.LlvmApi.Fn0;
import dev.quern.cpu.jit.LlvmApi.Fn1;
import dev.quern.cpu.jit.LlvmApi.Fn2;
import dev.quern.cpu.jit.LlvmApi.Fn3;
import dev.quern.cpu.jit.LlvmApi.Fn4;
import dev.quern.cpu.jit.LlvmApi.Fn5;
import dev.quern.cpu.jit.LlvmApi.Fn7;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongBinaryOperator;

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

    /**
     * How hard LLVM works.
     *
     * @param level its level for machine code
     * @param passes what it runs on the IR
     */
    public record Effort(int level, String passes) {
        private static final Effort NONE = new Effort(0, "function(early-cse)");

        /**
         * For explicit vectors. The standard list takes ten times as long on them, and gains
         * nothing.
         */
        public static final Effort TIDY =
                new Effort(
                        2,
                        "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),instsimplify,simplifycfg)");

        /** For scalar loops, which LLVM may vectorize. */
        public static final Effort FULL = new Effort(2, "default<O2>");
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
                llvm.library.identity(),
                REVISION,
                llvm.triple,
                processor.name(),
                processor.featureList(),
                effort.passes,
                Integer.toString(effort.level));
    }

    /** Optimises a module and makes machine code for it. */
    public byte[] compile(String ir, Effort effort, Output output) {
        if (!processor.hasAvx512()) return compile(ir, effort, false, output);
        for (boolean fenced : new boolean[] {false, true}) {
            byte[] object = compile(ir, effort, fenced, Output.OBJECT);
            if (!Avx512Faults.hasMaskedLogic(object))
                return output == Output.OBJECT ? object : compile(ir, effort, fenced, output);
        }
        // Unoptimised code is safe: the fault needs a load folded into the instruction.
        return compile(ir, Effort.NONE, false, output);
    }

    private byte[] compile(String ir, Effort effort, boolean fenced, Output output) {
        long context = llvm.call(Fn0.LLVMContextCreate);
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
            llvm.call(Fn1.LLVMContextDispose, context);
        }
    }

    private long newMachine(int level, Arena arena) {
        long triple = arena.allocateFrom(llvm.triple).address();
        long target =
                llvm.produce(
                        arena,
                        (result, message) ->
                                llvm.call(Fn3.LLVMGetTargetFromTriple, triple, result, message));
        return llvm.call(
                Fn7.LLVMCreateTargetMachine,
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
                        Fn4.LLVMCreateMemoryBufferWithMemoryRange,
                        text.address(),
                        text.byteSize() - 1,
                        arena.allocateFrom("kernel").address(),
                        1);
        return llvm.produce(
                arena,
                (result, message) ->
                        llvm.call(Fn4.LLVMParseIRInContext, context, buffer, result, message));
    }

    private void optimise(long module, long machine, Effort effort, Arena arena) {
        llvm.call(Fn2.LLVMSetTarget, module, arena.allocateFrom(llvm.triple).address());
        long layout = llvm.call(Fn1.LLVMCreateTargetDataLayout, machine);
        llvm.call(Fn2.LLVMSetModuleDataLayout, module, layout);
        llvm.call(Fn1.LLVMDisposeTargetData, layout);
        // A later pass would abort the process on a malformed module.
        llvm.produce(
                arena,
                (_, message) -> llvm.call(Fn3.LLVMVerifyModule, module, RETURN_STATUS, message));
        runPasses(module, machine, effort.passes, arena);
    }

    private void runPasses(long module, long machine, String passes, Arena arena) {
        long options = llvm.call(Fn0.LLVMCreatePassBuilderOptions);
        llvm.call(Fn2.LLVMPassBuilderOptionsSetSLPVectorization, options, 1);
        long text = arena.allocateFrom(passes).address();
        long error = llvm.call(Fn4.LLVMRunPasses, module, text, machine, options);
        llvm.call(Fn1.LLVMDisposePassBuilderOptions, options);
        llvm.check(error);
    }

    private byte[] emit(long module, long machine, Output output, Arena arena) {
        Fn5 emit = Fn5.LLVMTargetMachineEmitToMemoryBuffer;
        LongBinaryOperator call =
                (result, message) ->
                        llvm.call(emit, machine, module, output.ordinal(), message, result);
        return llvm.takeBuffer(llvm.produce(arena, call));
    }

    @Override
    public void close() {
        for (Deque<Long> idle : idleByLevel.values()) {
            for (Long machine; (machine = idle.poll()) != null; )
                llvm.call(Fn1.LLVMDisposeTargetMachine, machine);
        }
    }
}
