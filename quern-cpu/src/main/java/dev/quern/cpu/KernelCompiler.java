package dev.quern.cpu;

import dev.quern.abi.KernelInfo;
import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.emit.CutLongBlocks;
import dev.quern.back.simd.emit.FlushingMode;
import dev.quern.back.simd.emit.GroupCode;
import dev.quern.back.simd.emit.InTurns;
import dev.quern.back.simd.emit.SplitLargeFunctions;
import dev.quern.back.simd.emit.Vectorizer;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.prepare.CpuPipeline;
import dev.quern.cpu.jit.CodeGenerator;
import dev.quern.eval.Pointers;
import dev.quern.ir.Cloner;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.ir.text.IrPrinter;
import dev.quern.options.Flag;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.HostVariables;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.transform.PassDriver;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.legalize.GuardOffsets;
import dev.quern.transform.pipeline.Pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Takes one kernel from the front end's IR to machine code, a variant at a time. */
final class KernelCompiler {

    /** LLVM would otherwise split wide vectors on CPUs where it prefers narrow ones. */
    private static final String ATTRIBUTES =
            "nounwind \"prefer-vector-width\"=\"512\" \"min-legal-vector-width\"=\"512\" \"no-builtins\" \"probe-stack\"=\"inline-asm\"";

    private final CpuBackend backend;
    private final ProgramCode program;
    private final HostVariables variables;
    private final boolean boundsChecks;

    /** The kernel after all that does not depend on the launch. */
    private final Function linked;

    KernelCompiler(
            CpuBackend backend,
            ProgramCode program,
            HostVariables variables,
            Function kernel,
            boolean boundsChecks) {
        this.backend = backend;
        this.program = program;
        this.variables = variables;
        this.boundsChecks = boundsChecks;
        Module module = Cloner.extractKernel(kernel).module();
        requirePrivateMemory(module.kernels().getFirst());
        if (boundsChecks) new GuardOffsets().run(module);
        new PassDriver().run(Pipeline.beforeLinking(program.library()), module);
        program.link(module);
        if (boundsChecks) new GuardOffsets().run(module);
        if (flushesSubnormals() && !backend.processor.isX86()) new FlushSubnormals().run(module);
        new PassDriver().run(Pipeline.afterLinking(), module);
        linked = module.kernels().getFirst();
    }

    private static void requirePrivateMemory(Function kernel) {
        long needed = KernelSummary.of(kernel).privateMemory();
        if (needed > CpuBackend.PRIVATE_MEMORY)
            throw Faults.limit(
                    kernel.name(), "bytes of private memory", needed, CpuBackend.PRIVATE_MEMORY);
    }

    private KernelInfo info() {
        return linked.kernelInfo();
    }

    Function linked() {
        return linked;
    }

    /**
     * Compiles a variant, or if {@code mayNarrow} the same with fewer lanes where that is faster.
     */
    CompiledKernel compile(Variant wanted, boolean mayNarrow) {
        Function kernel = lower(wanted);
        Vectorizer widest = vectorizer(wanted, kernel);
        var combined = new HashMap<>(widest.combineAccesses(kernel));
        int lanes = mayNarrow ? widest.bestLanes(kernel) : wanted.lanes();
        Variant variant = wanted.withLanes(lanes);
        if (lanes == 1 && wanted.lanes() > 1) kernel = lower(variant);
        Vectorizer vectorizer = lanes == wanted.lanes() ? widest : vectorizer(variant, kernel);
        if (vectorizer.unrollRowWalks(kernel)) combined.putAll(vectorizer.combineAccesses(kernel));
        MemoryPlan plan = vectorizer.plan();

        GroupCode code;
        try {
            code = vectorizer.run(kernel, combined);
        } catch (TargetException e) {
            throw new DeviceException(Objects.requireNonNull(e.getMessage()), e);
        }
        vectorizer.explain(kernel, program.remarks());
        if (flushesSubnormals() && backend.processor.isX86()) FlushingMode.wrapEntry(code.module());
        // A split adds accesses, which may make blocks too long again.
        new PassDriver()
                .run(
                        List.of(
                                new CutLongBlocks(),
                                new SplitLargeFunctions(),
                                new CutLongBlocks()),
                        code.module());
        String ir =
                IrPrinter.printForJit(code.module(), Set.of(Vectorizer.ENTRY), ATTRIBUTES)
                        + runtimeRoutines();
        CodeGenerator.Effort effort = effortFor(kernel, code.module());
        if (backend.dump != null) dump(backend.dump, kernel.module(), ir, effort);
        byte[] object =
                backend.cache.get(
                        backend.generator.settings(effort) + ir,
                        () -> backend.generator.compile(ir, effort, CodeGenerator.Output.OBJECT));
        return new CompiledKernel(
                info(),
                variant,
                plan,
                code,
                backend.linkers.link(object, Vectorizer.ENTRY),
                variables);
    }

    private String runtimeRoutines() {
        if (backend.processor.convertsHalves()) return "";
        try (InputStream text =
                Objects.requireNonNull(KernelCompiler.class.getResourceAsStream("half.ll"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean flushesSubnormals() {
        return program.options().has(Flag.DENORMS_ARE_ZERO);
    }

    /**
     * The whole optimiser pays only for a loop that has had its checks taken out. It is slow, so a
     * large kernel gets it for its first part.
     */
    private static CodeGenerator.Effort effortFor(Function kernel, Module vectorized) {
        return kernel.instructions().stream().anyMatch(inst -> inst.has(Flags.PROVEN))
                ? CodeGenerator.Effort.fullBut(SplitLargeFunctions.pastFirstPart(vectorized))
                : CodeGenerator.Effort.TIDY;
    }

    private Function lower(Variant variant) {
        Module module = Cloner.extractKernel(linked).module();
        new PassDriver()
                .run(
                        CpuPipeline.passes(
                                variant,
                                info().subGroupSize(),
                                program.features().fusedFma(),
                                boundsChecks),
                        module);
        if (variant.inTurns()) new PassDriver().run(InTurns.passes(variant.lanes()), module);
        return module.kernels().getFirst();
    }

    private Vectorizer vectorizer(Variant variant, Function kernel) {
        var plan = new MemoryPlan(program.module(), kernel, variant);
        if (plan.numberLimit() > Pointers.MAX_NUMBER)
            throw Faults.limit(
                    info().name(),
                    "variables and arguments in memory",
                    plan.numberLimit(),
                    Pointers.MAX_NUMBER);
        return new Vectorizer(variant, plan, backend.processor, boundsChecks);
    }

    private void dump(Path directory, Module scalar, String ir, CodeGenerator.Effort effort) {
        try {
            Files.createDirectories(directory);
            Files.writeString(
                    directory.resolve(info().name() + ".scalar.ll"), IrPrinter.printBrief(scalar));
            Files.writeString(directory.resolve(info().name() + ".vector.ll"), ir);
            Files.write(
                    directory.resolve(info().name() + ".s"),
                    backend.generator.compile(ir, effort, CodeGenerator.Output.ASSEMBLY));
        } catch (IOException e) {
            throw new DeviceException("cannot write to " + directory + ": " + e, e);
        }
    }
}
