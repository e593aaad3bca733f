package dev.quern.back.simd.emit;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Loop;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.AccessPlan;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Explanations;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.LaneAnalyses;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.LanePlan;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.ReadRecords;
import dev.quern.back.simd.plan.RowTag;
import dev.quern.back.simd.plan.Target;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.prepare.Panels;
import dev.quern.back.simd.prepare.PartialUnrolling;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Remarks;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.legalize.ExpandScales;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.scalar.RemoveDeadCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Makes the module that runs a kernel's work-groups, with each function it calls vectorized too.
 */
public final class Vectorizer {
    /** The function to call: (launch block, worker block, first group, end group). */
    public static final String ENTRY = "quern_run";

    final Variant variant;
    final MemoryPlan plan;
    final Processor processor;
    final boolean boundsChecks;
    final BadReads badReads;

    /** Whether a chunk that waits lets the others of its group run: see {@link Rounds}. */
    final boolean yields;

    final Module output = new Module(64);

    public final LaneAnalyses analyses;
    private final IdentityHashMap<LaneAnalysis, Function> emitted = new IdentityHashMap<>();
    private final IdentityHashMap<LaneAnalysis, AccessPlan> accessPlans = new IdentityHashMap<>();
    private final List<FaultSite> sites = new ArrayList<>();
    private final Map<FaultSite, Integer> records = new LinkedHashMap<>();
    private Map<Inst, List<Inst>> combined = Map.of();

    /** The fault code for a stop that a group sees at a barrier; 0 if it need not look. */
    long stopCode;

    List<Integer> groupOrder = List.of(0, 1, 2);
    private int laneAccesses;
    private boolean usesTable;
    private boolean calleesAskPosition;

    public Vectorizer(
            Variant variant,
            MemoryPlan plan,
            Processor processor,
            boolean boundsChecks,
            BadReads badReads,
            boolean yields) {
        this.yields = yields;
        this.variant = variant;
        this.plan = plan;
        this.processor = processor;
        this.boundsChecks = boundsChecks;
        this.badReads = badReads;
        analyses = new LaneAnalyses(new Target(variant, plan, processor, boundsChecks));
    }

    public MemoryPlan plan() {
        return plan;
    }

    /**
     * Combines a lowered kernel's neighbouring accesses, and gives what {@link #run} must know of
     * that.
     */
    public Map<Inst, List<Inst>> combineAccesses(Function kernel) {
        if (variant.lanes() == 1 || !variant.smallBuffers()) return Map.of();
        boolean recoversLater = badReads == BadReads.RESTART && variant.rows() != 1;
        Map<Inst, List<Inst>> found =
                new CombineAccesses(analyses.ofKernel(kernel), variant, recoversLater).run();
        if (!found.isEmpty()) analyses.clear();
        return found;
    }

    /** The lane count, up to the variant's, that suits a lowered kernel. */
    public LanePlan planLanes(Function kernel) {
        return LanePlan.of(analyses.ofKernel(kernel), processor, variant.lanes());
    }

    /**
     * Unrolls the loops in which each lane walks a row of its own, and says whether there were any.
     */
    public boolean unrollRowWalks(Function kernel) {
        if (variant.lanes() == 1 || !variant.smallBuffers()) return false;
        LaneAnalysis analysis = analyses.ofKernel(kernel);
        var chosen = new ArrayList<PartialUnrolling>();
        for (Loop loop : analysis.order().loops().innerFirst()) {
            PartialUnrolling unrolling =
                    AccessPatterns.walksRows(loop, analysis)
                            ? PartialUnrolling.of(loop, analysis.order().dominators())
                            : null;
            if (unrolling != null) chosen.add(unrolling);
        }
        if (chosen.isEmpty()) return false;
        chosen.forEach(PartialUnrolling::apply);
        new PassDriver().run(new RemoveDeadCode(), kernel);

        analyses.clear();
        return true;
    }

    /** Whether neighbours in the second dimension may share cache lines that lanes do not. */
    private boolean prefersTiles(LaneAnalysis kernel) {

        for (Inst inst : kernel.fn().instructions()) {
            if (AccessPatterns.isScattered(inst, kernel)
                    && kernel.rules().spaceOf(inst.operand(0)) == AddressSpace.GLOBAL) return true;
        }
        return false;
    }

    /** Vectorizes a kernel that has been through the lowering passes. */
    public GroupCode run(Function kernel, Map<Inst, List<Inst>> combinedAccesses) {
        combined = combinedAccesses;
        // The groups of a column share its panels. Code that takes over after a restart must number
        // them alike, whether or not it has any.
        if (variant.rows() > 1
                && kernel.instructions().stream().noneMatch(inst -> inst.is(Op.BARRIER)))
            groupOrder = List.of(1, 0, 2);
        Function chunk =
                output.addFunction(
                        "chunk", Type.VOID, List.of(Environment.POINTER, Environment.POINTER));
        new FunctionVectorizer(this, analyses.ofKernel(kernel), chunk).run();
        var driver = new PassDriver();
        for (FunctionPass pass : cleanUp()) driver.run(pass, chunk);
        var barriers = new Barriers(chunk, variant, processor);
        new GroupLoops(this, chunk, barriers, calleesAskPosition).run();
        output.remove(chunk);
        clearPanelKeys(kernel.module());
        driver.run(List.of(new ExpandScales(true)), output);
        driver.run(cleanUp(), output);
        if (variant.outgrowsCache() && variant.distinctBuffers() && processor.isX86())
            driver.run(new StreamStores(plan), Objects.requireNonNull(output.function(ENTRY)));
        return new GroupCode(
                output,
                List.copyOf(sites),
                List.copyOf(records.keySet()),
                usesTable,
                yields || !barriers.all().isEmpty(),
                barriers.savedSize(),
                prefersTiles(analyses.ofKernel(kernel)),
                groupOrder,
                scatteredAllocations());
    }

    private Set<Integer> scatteredAllocations() {
        var numbers = new HashSet<Integer>();
        for (Map.Entry<LaneAnalysis, AccessPlan> each : accessPlans.entrySet()) {
            for (Inst inst : each.getKey().fn().instructions()) {
                if (!Pointee.isAccess(inst) || !each.getValue().isByLane(inst)) continue;
                Allocation allocation = plan.of(Pointee.of(inst).origin());
                if (allocation != null) numbers.add(allocation.number());
            }
        }
        return numbers;
    }

    /** The buffers may have changed since the last call filled the panels. */
    private void clearPanelKeys(Module scalar) {
        Global variable = scalar.global(Panels.KEYS);
        if (variable == null) return;
        Allocation keys = Objects.requireNonNull(plan.of(variable));
        var environment = new Environment(Objects.requireNonNull(output.function(ENTRY)));
        Value zeros = Constant.zero(Type.I64.withLanes(variant.lanes()));
        for (long at = 0; at < keys.size(); at += zeros.type().storeSize(64))
            Environment.store(
                    environment.prologue, environment.worker, keys.place() + at, zeros, 0);
    }

    /** Remarks on the kernel that was vectorized, and on what it calls. */
    public void explain(Function kernel, @Nullable LanePlan lanePlan, Remarks remarks) {
        if (!remarks.areWanted()) return;
        String how =
                variant.lanes() == 1
                        ? "one work-item at a time"
                        : variant.lanes() + " work-items to a vector";
        if (variant.rows() > 1) how += ", in " + variant.rows() + " rows at once";
        remarks.add(
                kernel.location(),
                "kernel '"
                        + kernel.name()
                        + "' runs "
                        + how
                        + (lanePlan == null ? "" : " (" + lanePlan + ")"));
        accessPlans.forEach((analysis, accesses) -> Explanations.add(analysis, accesses, remarks));
    }

    private static List<FunctionPass> cleanUp() {
        return List.of(new PromoteLocals(), new RemoveDeadCode(), new SimplifyCfg());
    }

    /**
     * The vector form of a called function. It takes the launch block, the worker block, the
     * chunk's frame, the mask's bits, and each component of each argument. It returns the
     * components of its result end to end.
     */
    Function vectorized(LaneAnalysis callee) {
        Function target = emitted.get(callee);
        if (target != null) return target;
        int lanes = variant.lanes();
        var types =
                new ArrayList<Type>(
                        List.of(
                                Environment.POINTER,
                                Environment.POINTER,
                                Environment.POINTER,
                                Type.integer(lanes)));
        for (Param param : callee.fn().params()) {
            Type part =
                    Wide.laneType(param.type())
                            .withLanes(callee.arguments().get(param.index()).uniform() ? 1 : lanes);
            types.addAll(Collections.nCopies(param.type().lanes(), part));
        }
        Type result = callee.fn().returnType();
        if (!result.isVoid())
            result =
                    Wide.laneType(result)
                            .withLanes(
                                    AccessPatterns.powerOfTwoAbove(result.lanes())
                                            * (callee.hasUniformResult() ? 1 : lanes));
        target = output.addFunction(output.freeName("f." + callee.fn().name()), result, types);
        target.traits().add(Function.Trait.NO_INLINE);
        emitted.put(callee, target);
        new FunctionVectorizer(this, callee, target).run();
        return target;
    }

    /** Where each component of a combined access comes from; empty for any other. */
    List<FaultSite.Part> componentLocations(Inst access) {
        List<Inst> parts = combined.getOrDefault(access, List.of());
        var found = new ArrayList<FaultSite.Part>();
        for (Inst part : parts)
            found.add(
                    new FaultSite.Part(
                            part.location(), RowTag.of(part) - RowTag.of(parts.getFirst())));
        return found;
    }

    /** Registers a site, and gives the code that a fault there reports. */
    long addSite(FaultSite site) {
        sites.add(site);
        return sites.size();
    }

    /** The index of a read's record: see {@link ReadRecords}. */
    int recordOf(FaultSite read) {
        return records.computeIfAbsent(read, _ -> records.size());
    }

    /** Plans the accesses of a function that is about to be emitted. */
    AccessPlan planAccesses(LaneAnalysis analysis) {
        var accesses = new AccessPlan(analysis, variant.lanes(), laneAccesses);
        laneAccesses = accesses.laneAccesses();
        accessPlans.put(analysis, accesses);
        return accesses;
    }

    /** Leaves it to the group, and not to each chunk, to look for a request to stop. */
    void notePollAtBarriers() {
        stopCode = stopCode != 0 ? stopCode : addSite(new FaultSite(FaultSite.Kind.STOPPED, null));
    }

    void noteTableUse() {
        usesTable = true;
    }

    void noteCalleeAsksPosition() {
        calleesAskPosition = true;
    }
}
