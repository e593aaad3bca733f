package dev.quern.cpu;

import dev.quern.back.simd.emit.FillLocations;
import dev.quern.back.simd.emit.SplitLargeFunctions;
import dev.quern.back.simd.emit.Vectorizer;
import dev.quern.cpu.jit.CodeGenerator.Effort;
import dev.quern.cpu.jit.CodeGenerator.Output;
import dev.quern.cpu.profile.AssemblyText;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.text.IrPrinter;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.support.LargeStack;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A vectorized module as LLVM is given it: one text, or for a large kernel several, which are
 * compiled side by side and cached apart. How it is cut does not depend on the number of threads.
 */
final class CompilationUnits {
    /** LLVM would otherwise split wide vectors on CPUs where it prefers narrow ones. */
    private static final String ATTRIBUTES =
            "nounwind \"prefer-vector-width\"=\"512\" \"min-legal-vector-width\"=\"512\" \"no-builtins\" \"probe-stack\"=\"inline-asm\"";

    private static final Set<String> EXPORTED = Set.of(Vectorizer.ENTRY);

    /**
     * LLVM spills vectors unaligned, unless a function gives up a register to align its own frame.
     * A spill across two pages can double a loop's time, so the entry aligns the stack for all.
     */
    private static final String ALIGNED_STACK =
            """
            !llvm.module.flags = !{!2000000000}
            !2000000000 = !{i32 1, !"override-stack-alignment", i32 64}
            """;

    private record Unit(String ir, Effort effort, CodeCache.Place place) {}

    private final CpuBackend backend;
    private final Module module;
    private final List<Unit> units = new ArrayList<>();

    /** Only the first unit gets {@code firstEffort}, since more than tidying is slow. */
    CompilationUnits(CpuBackend backend, Module module, Effort firstEffort) {
        this(backend, module, firstEffort, false);
    }

    private CompilationUnits(
            CpuBackend backend, Module module, Effort firstEffort, boolean withLines) {
        this.backend = backend;
        this.module = module;
        for (String text :
                IrPrinter.printForJit(
                        module,
                        SplitLargeFunctions.units(module),
                        EXPORTED,
                        ATTRIBUTES,
                        withLines)) {
            String ir =
                    text
                            + (units.isEmpty() ? Shares.ENTRY_TEXT + runtimeRoutines() : "")
                            + ALIGNED_STACK;
            Effort effort = units.isEmpty() ? firstEffort : Effort.TIDY;
            CodeCache.Place place = backend.cache.placeOf(backend.generator.settings(effort) + ir);
            units.add(new Unit(ir, effort, place));
        }
    }

    /** The same code with line tables, for the kernel that is declared at this place. */
    CompilationUnits withLines(Location kernel) {
        new FillLocations(kernel).run(module);
        return new CompilationUnits(backend, module, units.getFirst().effort, true);
    }

    private String runtimeRoutines() {
        if (backend.processor.convertsHalves()) return "";
        try (InputStream text =
                Objects.requireNonNull(CompilationUnits.class.getResourceAsStream("half.ll"))) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Where the cache keeps each unit's object file. */
    List<CodeCache.Place> places() {
        var places = new ArrayList<CodeCache.Place>();
        for (Unit unit : units) places.add(unit.place);
        return places;
    }

    /** An object file for each unit. No thread is still at work when this returns or throws. */
    List<byte[]> objects() {
        return compileEach(unit -> unit.place.get(() -> compile(unit, Output.OBJECT)));
    }

    /** The same for code that has an address of this process in it, and is not worth caching. */
    List<byte[]> freshObjects() {
        return compileEach(unit -> compile(unit, Output.OBJECT));
    }

    private List<byte[]> compileEach(Function<Unit, byte[]> compiler) {
        var objects = new byte[units.size()][];
        var next = new AtomicInteger();
        share(
                () -> {
                    for (int i; (i = next.getAndIncrement()) < objects.length; )
                        objects[i] = compiler.apply(units.get(i));
                },
                Math.min(objects.length, backend.workers.count()));
        return List.of(objects);
    }

    /** Runs the work on this many threads, of which the caller is one. */
    private void share(Runnable work, int threads) {
        if (threads == 1) {
            work.run();
            return;
        }
        Future<?> others = backend.largeStacks.submit(() -> share(work, threads - 1));
        try {
            work.run();
        } finally {
            var _ = LargeStack.join(others, () -> {});
        }
    }

    private byte[] compile(Unit unit, Output output) {
        return backend.generator.compile(unit.ir, unit.effort, output);
    }

    /** All the units as one module, for people and tools to read. */
    String wholeText() {
        return IrPrinter.printForJit(module, EXPORTED, ATTRIBUTES) + runtimeRoutines();
    }

    /** The assembly of one unit after another. */
    String assembly() {
        var all = new StringBuilder();
        for (Unit unit : units)
            all.append(
                    AssemblyText.withLineComments(
                            new String(compile(unit, Output.ASSEMBLY), StandardCharsets.UTF_8)));
        return all.toString();
    }
}
