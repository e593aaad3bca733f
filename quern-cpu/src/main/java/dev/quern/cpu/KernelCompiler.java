package dev.quern.cpu;

import dev.quern.abi.KernelInfo;
import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.emit.CountWork;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.cpu.jit.CodeGenerator;
import dev.quern.cpu.jit.MachineCode;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.ir.TargetException;
import dev.quern.ir.text.IrPrinter;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.HostVariables;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.transform.LimitException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Takes one kernel to machine code, a variant at a time: the SIMD back end, then LLVM. */
final class KernelCompiler {

    /**
     * A variant's code.
     *
     * @param rivals other lane counts that are worth timing
     * @param verdict where the fastest is to be kept for later processes, if there are rivals
     */
    record Result(CompiledKernel code, List<Integer> rivals, CodeCache.@Nullable Place verdict) {}

    final @Nullable Profiler profiler;
    private final CpuBackend backend;
    private final HostVariables variables;
    private final SimdCompiler simd;
    private final KernelCache cache;

    /**
     * The kernel after all that does not depend on the launch; null while the cache has sufficed.
     */
    private @Nullable Function linked;

    KernelCompiler(
            CpuBackend backend,
            ProgramCode program,
            HostVariables variables,
            Function kernel,
            boolean boundsChecks,
            KernelCache cache) {
        this.backend = backend;
        profiler = backend.profiler;
        this.cache = cache;
        this.variables = variables;
        requirePrivateMemory(kernel);
        simd =
                new SimdCompiler(
                        kernel,
                        backend.processor,
                        program.library(),
                        program.options(),
                        boundsChecks,
                        program.remarks());
    }

    private static void requirePrivateMemory(Function kernel) {
        long needed = KernelSummary.of(kernel).privateMemory();
        if (needed > CpuBackend.PRIVATE_MEMORY)
            throw Faults.limit(
                    kernel.name(), "bytes of private memory", needed, CpuBackend.PRIVATE_MEMORY);
    }

    private KernelInfo info() {
        return simd.source().kernelInfo();
    }

    private synchronized Function linked() {
        if (linked == null) linked = simd.link();
        return linked;
    }

    HostVariables variables() {
        return variables;
    }

    KernelTraits traits() {
        return cache.traits(() -> KernelTraits.of(linked()));
    }

    /** Compiles a variant, with the lanes that {@link SimdCompiler#compile} is asked for. */
    Result compile(Variant wanted, int lanes, BadReads badReads) {
        SimdCompiler.Result profiled = profiler == null ? null : vectorize(wanted, lanes, badReads);
        KernelCache.Code code =
                profiled != null
                        ? codeOf(profiled)
                        : cache.code(
                                wanted,
                                lanes,
                                badReads,
                                () -> codeOf(vectorize(wanted, lanes, badReads)));
        CodeLayout layout = code.layout();
        int rival = backend.forcedPlan.among(layout.rivals());
        if (rival > 0) return compile(wanted, rival, badReads);
        List<Integer> rivals = backend.tunes ? layout.rivals() : List.of();
        CodeCache.Place verdict = rivals.isEmpty() ? null : verdictOn(code.units());
        byte[] remembered = verdict == null ? null : verdict.find();
        if (remembered != null) {
            if (rivals.contains((int) remembered[0]))
                return compile(wanted, remembered[0], badReads);
            rivals = List.of();
        }
        List<byte[]> objects = code.objects().get();
        var kernel = new CompiledKernel(info(), wanted, badReads, layout, link(objects), variables);
        if (profiler == null || profiled == null) return new Result(kernel, rivals, verdict);
        profiler.watch(kernel, objects, this, profiled);
        // A profile is of one variant: the one that a first launch gets.
        return new Result(kernel, List.of(), null);
    }

    /** Code that can stand in for a variant's, and counts its work. */
    CompiledKernel withCounts(CompiledKernel model, SimdCompiler.Result result, CountWork counts) {
        var units = new CompilationUnits(backend, counts.instrument(), CodeGenerator.Effort.TIDY);
        return new CompiledKernel(
                info(),
                model.wanted,
                model.badReads,
                CodeLayout.of(result, variables),
                link(units.freshObjects()),
                variables);
    }

    private MachineCode link(List<byte[]> objects) {
        MachineCode code = backend.linkers.link(objects, Shares.ENTRY);
        if (backend.perfMap != null) backend.perfMap.add(info().name(), objects, code);
        return code;
    }

    private static CodeCache.Place verdictOn(List<CodeCache.Place> units) {
        CodeCache.Place place = units.getFirst();
        for (CodeCache.Place unit : units) place = place.beside(unit.key());
        return place;
    }

    private SimdCompiler.Result vectorize(Variant wanted, int lanes, BadReads badReads) {
        Function from = linked();
        try {
            return simd.compile(from, wanted, lanes, badReads);
        } catch (TargetException e) {
            throw new CodedException(Objects.requireNonNull(e.getMessage()), e);
        } catch (LimitException e) {
            throw Faults.limit(info().name(), e.what, e.needed, e.limit);
        }
    }

    /** Line tables change the objects, but not the places by which a verdict is found. */
    private KernelCache.Code codeOf(SimdCompiler.Result result) {
        Function kernel = result.scalar();
        var units =
                new CompilationUnits(
                        backend,
                        result.code().module(),
                        effortFor(kernel, result.variant().lanes()));
        if (backend.dump != null) dump(backend.dump, kernel, units);
        CompilationUnits used = profiler == null ? units : units.withLines(locationOf(kernel));
        return new KernelCache.Code(
                CodeLayout.of(result, variables), units.places(), used::objects);
    }

    /** SPIR-V need not say where a kernel came from. */
    static Location locationOf(Function kernel) {
        return Objects.requireNonNullElse(kernel.location(), new Location(kernel.name(), 1, 1));
    }

    /** The whole optimiser pays only for a scalar loop that has had its checks taken out. */
    private static CodeGenerator.Effort effortFor(Function kernel, int lanes) {
        return lanes == 1 && kernel.instructions().stream().anyMatch(Pointee::isProbe)
                ? CodeGenerator.Effort.FULL
                : CodeGenerator.Effort.TIDY;
    }

    private void dump(Path directory, Function kernel, CompilationUnits units) {
        try {
            Files.createDirectories(directory);
            Files.writeString(
                    directory.resolve(info().name() + ".scalar.ll"),
                    IrPrinter.printBrief(kernel.module()));
            Files.writeString(directory.resolve(info().name() + ".vector.ll"), units.wholeText());
            Files.writeString(
                    directory.resolve(info().name() + ".s"),
                    units.withLines(locationOf(kernel)).assembly());
        } catch (IOException e) {
            throw new CodedException("cannot write to " + directory + ": " + e, e);
        }
    }
}
