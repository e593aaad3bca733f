package dev.quern.back.simd;

import static dev.quern.transform.Form.*;

import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.emit.CutLongBlocks;
import dev.quern.back.simd.emit.FlushingMode;
import dev.quern.back.simd.emit.GroupCode;
import dev.quern.back.simd.emit.InTurns;
import dev.quern.back.simd.emit.OrderForRegisters;
import dev.quern.back.simd.emit.OrderSums;
import dev.quern.back.simd.emit.PinSums;
import dev.quern.back.simd.emit.SplitLargeFunctions;
import dev.quern.back.simd.emit.Vectorizer;
import dev.quern.back.simd.emit.WidenMasks;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.LanePlan;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.PanelLoads;
import dev.quern.back.simd.plan.RowDependence;
import dev.quern.back.simd.plan.RowPlan;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.back.simd.prepare.CpuPipeline;
import dev.quern.back.simd.prepare.HoistChecks;
import dev.quern.back.simd.prepare.InlineListeners;
import dev.quern.back.simd.prepare.JamRows;
import dev.quern.back.simd.prepare.MarkRecoveringReads;
import dev.quern.back.simd.prepare.Panels;
import dev.quern.back.simd.prepare.WholeChunks;
import dev.quern.builtin.library.Library;
import dev.quern.eval.Pointers;
import dev.quern.eval.RegionTable;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.transform.Form;
import dev.quern.transform.LimitException;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Remarks;
import dev.quern.transform.Steps;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.legalize.GuardOffsets;
import dev.quern.transform.lower.pipe.LowerPipes;
import dev.quern.transform.lower.printf.LowerPrintf;
import dev.quern.transform.pipeline.Pipeline;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The steps from one kernel, as the front end leaves it, to vectorized IR. A device runs the first
 * of them once, with {@link #link}, and the rest for each variant, with {@link #compile}.
 *
 * @param source the kernel, in its program's module
 */
public record SimdCompiler(
        Function source,
        Processor processor,
        Library library,
        BuildOptions options,
        boolean boundsChecks,
        Remarks remarks) {
    /** Asks for the lane count, up to the variant's, that is fastest. */
    public static final int ANY_LANES = 0;

    /** What the vectorizer and its analyses rely on. */
    private static final Form[] VECTORIZABLE = {
        LINKED,
        NO_PRINTF,
        LANE_IDS,
        NO_BLOCK_MEMORY,
        SCALAR_ARITHMETIC,
        LEGAL_OPERATIONS,
        GUARDED_DIVISIONS,
        NO_SWITCHES,
        ONE_EXIT,
        SIMPLE_LOOPS,
        REBASED_POINTERS
    };

    /**
     * A compiled variant.
     *
     * @param variant the one that was asked for, perhaps with fewer lanes
     * @param scalar the kernel as the vectorizer took it
     * @param rivals see {@link LanePlan#rivals}; empty if the lanes were not free
     */
    public record Result(
            Variant variant,
            Function scalar,
            MemoryPlan plan,
            GroupCode code,
            List<Integer> rivals) {}

    /** The whole list. The runtime does the first two steps itself, once for each program. */
    public Steps steps(Variant variant, boolean mayNarrow, long printfBuffer) {
        var steps = new Steps();
        steps.translate("lower-pipes", module -> LowerPipes.run(module, library.builtins()));
        steps.add("lower-printf", module -> LowerPrintf.run(module, printfBuffer) != null)
                .ensures(NO_PRINTF);
        return steps.then(kernelSteps())
                .then(
                        new Compilation(
                                        variant,
                                        mayNarrow ? ANY_LANES : variant.lanes(),
                                        BadReads.FAIL)
                                .steps());
    }

    /** A copy of the kernel, after the steps that do not depend on the launch. */
    public Function link() {
        return kernelOf(new PassDriver().run(kernelSteps(), source.module()));
    }

    /**
     * Compiles a variant.
     *
     * @param linked the result of {@link #link}, which is left as it is
     * @param lanes the variant's, fewer, or {@link #ANY_LANES}
     */
    public Result compile(Function linked, Variant variant, int lanes, BadReads badReads) {
        var compilation = new Compilation(variant, lanes, badReads);
        new PassDriver().run(compilation.steps(), linked.module());
        return Objects.requireNonNull(compilation.result);
    }

    private Steps kernelSteps() {
        var steps = new Steps();
        steps.translate("extract-kernel", this::extract).ensures(ONE_KERNEL);
        steps.add(new GuardOffsets()).when(boundsChecks).needs(UNOPTIMISED);
        steps.optimise(Pipeline.beforeLinking(library));
        steps.add("link", library::link).ensures(LINKED, UNOPTIMISED);
        steps.add(new GuardOffsets()).when(boundsChecks).needs(LINKED, UNOPTIMISED);
        steps.add(new FlushSubnormals()).when(flushes() && !processor.isX86()).needs(LINKED);
        steps.optimise(Pipeline.afterLinking());
        return steps;
    }

    private Module extract(Module program) {
        return Cloner.extractKernel(Objects.requireNonNull(program.function(source.name())))
                .module();
    }

    private boolean flushes() {
        return options.has(Flag.DENORMS_ARE_ZERO);
    }

    private static Function kernelOf(Module module) {
        return module.kernels().getFirst();
    }

    /** The steps for one variant, and what they hand to each other beside the IR. */
    private final class Compilation {
        private final int wantedLanes;
        private final BadReads badReads;
        private final Map<Inst, List<Inst>> combined = new HashMap<>();
        private Set<Inst> packed = Set.of();
        private Variant variant;
        private boolean yields;
        private @Nullable Module linked;
        private @Nullable Vectorizer vectorizer;
        private @Nullable LanePlan lanePlan;
        private @Nullable RowPlan rowPlan;
        private @Nullable Result result;

        Compilation(Variant variant, int wantedLanes, BadReads badReads) {
            this.variant = variant;
            this.wantedLanes = wantedLanes;
            this.badReads = badReads;
        }

        Steps steps() {
            Steps steps = scalarSteps();
            steps.add("combine-accesses", this::combineAccesses).needs(VECTORIZABLE);
            steps.translate("choose-lanes", this::chooseLanes)
                    .when(wantedLanes != variant.lanes() || variant.rows() == Variant.ANY_ROWS)
                    .needs(VECTORIZABLE);
            steps.add("unroll-row-walks", this::unrollRowWalks).needs(VECTORIZABLE);
            steps.add("jam-rows", this::jamRows).needs(VECTORIZABLE);
            steps.add("hoist-checks", this::hoistChecks)
                    .when(variant.smallBuffers() && !variant.inTurns())
                    .needs(SIMPLE_LOOPS, REBASED_POINTERS);
            steps.add("whole-chunks", this::copyForWholeChunks).needs(VECTORIZABLE);
            steps.translate("vectorize", this::vectorize)
                    .needs(VECTORIZABLE)
                    .undoes(Form.values())
                    .ensures(VECTORIZED);
            steps.optimise(new OrderForRegisters(processor)).needs(VECTORIZED);
            steps.add(new PinSums()).needs(VECTORIZED);
            steps.add(new OrderSums()).needs(VECTORIZED);
            steps.add(new FlushingMode()).when(flushes() && processor.isX86()).needs(VECTORIZED);
            steps.add(new CutLongBlocks()).needs(VECTORIZED);
            steps.add(new SplitLargeFunctions()).needs(VECTORIZED);
            // A split adds accesses, which may make blocks too long again.
            steps.add(new CutLongBlocks()).needs(VECTORIZED);
            steps.add(new WidenMasks(processor)).needs(VECTORIZED);
            return steps.output(VECTORIZED);
        }

        private Steps scalarSteps() {
            var steps = new Steps();
            steps.translate("copy-kernel", this::copy).needs(ONE_KERNEL);
            steps.add("inline-listeners", module -> yields && new InlineListeners().run(module))
                    .needs(ONE_KERNEL, LINKED);
            int subGroupSize = source.kernelInfo().subGroupSize();
            boolean fusedFma = library.features().fusedFma();
            CpuPipeline.addTo(steps, variant, subGroupSize, fusedFma, boundsChecks, badReads);
            steps.add("in-turns", InTurns.passes(variant.lanes()))
                    .when(variant.inTurns())
                    .needs(VECTORIZABLE);
            return steps;
        }

        private Module copy(Module module) {
            linked = module;
            Function kernel = kernelOf(module);
            yields =
                    !variant.hasOneChunk()
                            && Waiting.in(kernel) != Waiting.NEVER
                            && KernelSummary.of(kernel).seesSubGroups();
            return Cloner.extract(module, module.kernels());
        }

        private Vectorizer vectorizer(Module module) {
            if (vectorizer != null) return vectorizer;
            var plan = new MemoryPlan(source.module(), kernelOf(module), variant);
            int most = plan.regionsSlot() < 0 ? Pointers.MAX_NUMBER : RegionTable.FIRST_NUMBER;
            if (plan.numberLimit() > most)
                throw new LimitException(
                        "variables and arguments in memory", plan.numberLimit(), most);
            vectorizer = new Vectorizer(variant, plan, processor, boundsChecks, badReads, yields);
            return vectorizer;
        }

        private boolean combineAccesses(Module module) {
            Map<Inst, List<Inst>> found = vectorizer(module).combineAccesses(kernelOf(module));
            combined.putAll(found);
            return !found.isEmpty();
        }

        /**
         * Code for one lane is prepared differently, so that choice starts the variant again. So
         * does one of rows with fewer lanes, whose groups are narrower than the code has assumed.
         */
        private Module chooseLanes(Module module) {
            if (wantedLanes == ANY_LANES) lanePlan = vectorizer(module).planLanes(kernelOf(module));
            int lanes = lanePlan == null ? wantedLanes : lanePlan.lanes();
            int rows = variant.rows();
            if (rows == Variant.ANY_ROWS) {
                List<Integer> counts = lanePlan == null ? List.of(lanes) : lanePlan.counts();
                rowPlan = RowPlan.of(analysis(module), processor, variant, counts);
                rows = rowPlan == null ? 1 : rowPlan.rows();
                if (rowPlan != null) lanes = rowPlan.lanes();
            }
            boolean startsAgain =
                    lanes < variant.lanes()
                            && (lanes == 1 || (rows > 1 && variant.grouping() == Grouping.FREE));
            if (lanes != variant.lanes() || rows != variant.rows()) vectorizer = null;
            variant = variant.withChunk(lanes, rows);
            if (!startsAgain) return module;
            Module again = new PassDriver().run(scalarSteps(), Objects.requireNonNull(linked));
            combineAccesses(again);
            return again;
        }

        /** A loop that reads a panel has no gathers left to combine. */
        private boolean unrollRowWalks(Module module) {
            if (!panelLoads(module).isEmpty()
                    || !vectorizer(module).unrollRowWalks(kernelOf(module))) return false;
            combineAccesses(module);
            return true;
        }

        private LaneAnalysis analysis(Module module) {
            return vectorizer(module).analyses.ofKernel(kernelOf(module));
        }

        private Set<Inst> panelLoads(Module module) {
            if (variant.rows() == 1 || variant.lanes() == 1) return Set.of();
            RowDependence dependence = RowDependence.of(analysis(module), variant);
            return dependence == null
                    ? Set.of()
                    : PanelLoads.of(analysis(module), dependence, variant);
        }

        private boolean jamRows(Module module) {
            if (variant.rows() == 1) return false;
            packed = panelLoads(module);
            RowDependence dependence = RowDependence.of(analysis(module), variant);
            vectorizer = null;
            if (dependence == null) {
                variant = variant.withChunk(variant.lanes(), 1);
                return false;
            }
            new JamRows(kernelOf(module), variant, dependence, this::keepParts).run();
            if (badReads == BadReads.RESTART)
                new MarkRecoveringReads(variant, badReads).run(module);
            combineAccesses(module);
            return true;
        }

        /** A callee's shapes depend on its caller, so with several lanes it keeps its checks. */
        private boolean hoistChecks(Module module) {
            boolean isScalar = variant.lanes() == 1;
            var pass =
                    new HoistChecks(
                            isScalar ? null : analysis(module),
                            Math.ceilDiv(variant.lanes(), processor.lanes()),
                            new Panels(variant, packed),
                            this::keepParts);
            boolean changed = false;
            for (Function fn : isScalar ? module.functions() : module.kernels())
                changed |= !fn.isDeclaration() && pass.run(fn);
            if (changed) vectorizer = null;
            return changed;
        }

        /** Lets the copies of combined accesses name the same parts. */
        private void keepParts(Cloner cloner) {
            Map.copyOf(combined)
                    .forEach((whole, parts) -> combined.put((Inst) cloner.copyOf(whole), parts));
        }

        private boolean copyForWholeChunks(Module module) {
            return variant.lanes() > 1
                    && !variant.inTurns()
                    && new WholeChunks(
                                    kernelOf(module),
                                    variant,
                                    vectorizer(module).analyses,
                                    this::keepParts)
                            .run();
        }

        private Module vectorize(Module module) {
            Function kernel = kernelOf(module);
            Vectorizer chosen = vectorizer(module);
            GroupCode code = chosen.run(kernel, combined);
            chosen.explain(kernel, lanePlan, remarks);
            result =
                    new Result(
                            variant,
                            kernel,
                            chosen.plan(),
                            code,
                            rowPlan != null
                                    ? rowPlan.rivals()
                                    : lanePlan == null ? List.of() : lanePlan.rivals());
            return code.module();
        }
    }
}
