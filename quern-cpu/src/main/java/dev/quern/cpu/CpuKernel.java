package dev.quern.cpu;

import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.support.LargeStack;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A kernel with the variants that have been compiled for it. */
final class CpuKernel implements KernelCode {
    /** After this many variants, a small launch must earn exact code by running for long enough. */
    private static final int FREE_VARIANTS = 2;

    /** After this many, so must a large one, and a new kind of launch gets general code. */
    private static final int MOST_SPECIAL_VARIANTS = 6;

    /** Nor is exact code free once the variants have this many instructions. */
    private static final long INSTRUCTION_BUDGET = 5000;

    private static final long LARGE_LAUNCH = 1 << 18;

    /** With no more steps than this, a launch ends before another thread could be of use. */
    private static final long MOST_BRIEF_STEPS = 1 << 16;

    private static final int RECENT_CHOICES = 8;

    /**
     * How a launch was planned. Most are like one of the last few.
     *
     * @param debt null unless the code stands in for the wanted variant: see {@link #debts}
     */
    private record Choice(
            NdRange range,
            Variant wanted,
            BadReads badReads,
            LaunchPlanner.Plan plan,
            TunedCode code,
            Invocation.Shape shape,
            @Nullable AtomicLong debt) {}

    private final CpuBackend backend;
    private final KernelCompiler compiler;
    private final LaunchPlanner planner;
    private final Map<BadReads, Map<Variant, TunedCode>> variants = new EnumMap<>(BadReads.class);

    /** For each variant that was wanted in vain, how much longer other code must run for it. */
    private final Map<Variant, AtomicLong> debts = new ConcurrentHashMap<>();

    /** The code that a launch starts with if it tolerates bad reads. */
    private final BadReads tolerant;

    private final List<ArgumentFacts.Use> uses;
    private final long mostBriefItems;
    private final boolean neverWaits;

    /** Latest first. Threads may race for it, since a lost choice is only made again. */
    private final @Nullable Choice[] recent = new Choice[RECENT_CHOICES];

    CpuKernel(CpuBackend backend, KernelCompiler compiler) {
        this.backend = backend;
        this.compiler = compiler;
        for (BadReads each : BadReads.values()) variants.put(each, new ConcurrentHashMap<>());
        KernelTraits traits = compiler.traits();
        uses = traits.arguments();
        neverWaits = traits.waiting() == Waiting.NEVER;
        // A group that is put off for a restart may be the one that another waits for.
        tolerant = neverWaits ? BadReads.RESTART : BadReads.RECOVER;
        planner =
                new LaunchPlanner(
                        backend,
                        traits,
                        new ArgumentFacts(traits.arguments(), backend.workers.count()),
                        traits.laneDimension());
        mostBriefItems = MOST_BRIEF_STEPS / traits.mostSteps();
    }

    @Override
    public boolean isBrief(NdRange range) {
        return range.size() <= mostBriefItems;
    }

    @Override
    public boolean isLikelyBrief(NdRange range) {
        for (Choice choice : recent) {
            if (choice != null && choice.range().equals(range))
                return neverWaits && choice.shape().pace.isQuick();
        }
        return false;
    }

    @Override
    public void run(Launch launch) {
        bind(launch).run();
    }

    @Override
    public Runnable bind(Launch launch) {
        var bound = new Bound(choiceFor(launch), launch);
        Profiler profiler = compiler.profiler;
        if (profiler == null) return bound;
        return () -> profiler.run(bound, () -> bound.invocation, other -> bound.run(other, null));
    }

    private final class Bound implements Runnable {
        private volatile Invocation invocation;
        private final boolean isBrief;

        /** Null once the code will not change for the sake of speed. */
        private volatile @Nullable Choice tuning;

        Bound(Choice choice, Launch launch) {
            invocation = new Invocation(choice.shape(), launch);
            isBrief = isBrief(launch.range());
            // Compiling a rival would count against a timeout.
            boolean isFinal =
                    isBrief
                            || launch.hasTimeout()
                            || (choice.debt() == null
                                    && choice.code().isSettled()
                                    && choice.code().usual() == invocation.kernel);
            tuning = isFinal ? null : choice;
        }

        @Override
        public void run() {
            Choice choice = tuning;
            if (choice == null || invocation.pace.isQuick()) runToEnd(invocation);
            else if (choice.debt() != null) runStandIn(choice.debt());
            else runTimed(choice);
        }

        private void runStandIn(AtomicLong debt) {
            if (debt.get() <= 0) {
                Launch launch = invocation.launch;
                Arrays.fill(recent, null);
                Choice exact = choiceFor(launch);
                invocation = new Invocation(exact.shape(), launch);
                tuning = exact;
                runToEnd(invocation);
                return;
            }
            long start = System.nanoTime();
            runToEnd(invocation);
            debt.addAndGet(start - System.nanoTime());
        }

        private void runTimed(Choice choice) {
            Invocation what = invocation;
            TunedCode tuned = choice.code();
            boolean isSettled = tuned.isSettled();
            CompiledKernel code = tuned.next(what.launch);
            if (code != what.kernel)
                what = new Invocation(shapeOf(choice.plan(), code), what.launch);
            if (isSettled) {
                invocation = what;
                tuning = null;
                Arrays.fill(recent, null);
            }
            long start = System.nanoTime();
            runToEnd(what);
            tuned.record(code, System.nanoTime() - start, what.range.size());
        }

        private void runToEnd(Invocation first) {
            Queue<Job.Stretch> left = run(first, null);
            if (left == null) return;
            Invocation second = recovering(first);
            tuning = null;
            invocation = second;
            var _ = run(second, left);
        }

        private @Nullable Queue<Job.Stretch> run(
                Invocation what, @Nullable Queue<Job.Stretch> given) {
            Workers workers =
                    what.launch.partition() instanceof Workers own ? own : backend.workers;
            if (!what.kernel.needsLargeStack) return Job.run(what, workers, isBrief, given);
            Callable<@Nullable Queue<Job.Stretch>> job =
                    () -> Job.run(what, workers, isBrief, given);
            return LargeStack.join(
                    backend.largeStacks.submit(job), what.launch.cancellation()::cancel);
        }
    }

    /** The same launch, in the same chunks, by code that later launches then start with. */
    private Invocation recovering(Invocation stopped) {
        CompiledKernel old = stopped.kernel;
        CompiledKernel code =
                compiled(old.variant, old.variant.lanes(), BadReads.RECOVER, stopped.launch).first;
        Arrays.fill(recent, null);
        return new Invocation(new Invocation.Shape(code, stopped.range), stopped.launch);
    }

    @Override
    public NdRange grouped(Launch launch) {
        return planner.grouped(launch);
    }

    @Override
    public void prepare(Launch launch) {
        var _ = choiceFor(launch);
    }

    @Override
    public boolean mayWriteUnchecked(int argument) {
        return !uses.get(argument).isOnlyRead();
    }

    @Override
    public boolean isCompiledFor(Launch launch) {
        return recentChoice(launch) != null;
    }

    private BadReads badReadsOf(Launch launch) {
        return launch.badReads() == null ? BadReads.FAIL : tolerant;
    }

    private @Nullable Choice recentChoice(Launch launch) {
        BadReads badReads = badReadsOf(launch);
        for (Choice choice : recent) {
            if (choice != null
                    && choice.badReads() == badReads
                    && choice.range().equals(launch.range())
                    && planner.suitsArguments(choice.wanted(), launch)) return choice;
        }
        return null;
    }

    private Choice choiceFor(Launch launch) {
        Choice known = recentChoice(launch);
        if (known != null) return known;
        Choice choice = choose(launch, badReadsOf(launch));
        System.arraycopy(recent, 0, recent, 1, recent.length - 1);
        recent[0] = choice;
        return choice;
    }

    private Choice choose(Launch launch, BadReads badReads) {
        LaunchPlanner.Plan plan = planner.plan(launch, backend.forcedPlan.fit());
        Variant wanted = plan.variant();
        TunedCode code = variants(badReads).get(wanted);
        if (code == null) {
            AtomicLong owed = debts.get(wanted);
            if (owed == null || owed.get() > 0) plan = affordable(plan, launch, variants(badReads));
            int lanes = planner.lanesAreFree() ? SimdCompiler.ANY_LANES : plan.variant().lanes();
            code = compiled(plan.variant(), lanes, badReads, launch);
        }
        if (badReads == BadReads.RESTART)
            code = variants(BadReads.RECOVER).getOrDefault(code.usual().variant, code);
        long price = code.payback;
        AtomicLong debt =
                plan.variant().equals(wanted)
                        ? null
                        : debts.computeIfAbsent(wanted, _ -> new AtomicLong(price));
        return new Choice(
                launch.range(), wanted, badReads, plan, code, shapeOf(plan, code.usual()), debt);
    }

    private Invocation.Shape shapeOf(LaunchPlanner.Plan plan, CompiledKernel code) {
        return new Invocation.Shape(code, planner.groups(plan, code));
    }

    /** The closest plan whose code is there, or is still worth compiling. */
    private LaunchPlanner.Plan affordable(
            LaunchPlanner.Plan exact, Launch launch, Map<Variant, TunedCode> known) {
        boolean hasRoom = known.size() < MOST_SPECIAL_VARIANTS;
        long spent = 0;
        for (TunedCode code : known.values()) spent += code.first.instructions;
        long items = launch.range().size();
        // A program that doubles its way up would spend the budget on parts of a vector.
        long budget = items > 1 && items < backend.processor.lanes() ? 0 : INSTRUCTION_BUDGET;
        boolean isFree = known.size() < FREE_VARIANTS && spent <= budget;
        if (isFree || (hasRoom && items >= LARGE_LAUNCH)) return exact;
        LaunchPlanner.Plan loose = planner.plan(launch, LaunchPlanner.Fit.LOOSE);
        return hasRoom || known.containsKey(loose.variant())
                ? loose
                : planner.plan(launch, LaunchPlanner.Fit.GENERAL);
    }

    private Map<Variant, TunedCode> variants(BadReads badReads) {
        return Objects.requireNonNull(variants.get(badReads));
    }

    private TunedCode compiled(Variant variant, int lanes, BadReads badReads, Launch launch) {
        Map<Variant, TunedCode> known = variants(badReads);
        if (!known.containsKey(variant))
            launch.compiler()
                    .compile(() ->
                            known.computeIfAbsent(
                                    variant,
                                    _ ->
                                            new TunedCode(
                                                    compiler,
                                                    compiler.compile(variant, lanes, badReads))));
        return Objects.requireNonNull(known.get(variant));
    }

    void close() {
        for (Map<Variant, TunedCode> known : variants.values())
            known.values().forEach(TunedCode::close);
    }
}
