package dev.quern.back.simd.emit;

import dev.quern.abi.AddressSpace;
import dev.quern.back.simd.plan.AccessPlan;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.PointerCode;
import dev.quern.back.simd.plan.Strategy;
import dev.quern.back.simd.plan.Way;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.eval.Pointers;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Finds the allocation of each memory instruction, and hands it to the emitter for that kind of
 * memory. Where the allocation is known only at run time, the pointer's tag indexes the worker's
 * table, and lanes with different tags take turns.
 */
final class Accesses {

    private final Vectorizer vectorizer;

    private final LaneBuilder lanes;
    private final Builder b;
    private final WideValues values;
    private final Environment environment;
    private final Value frame;
    private final AccessPlan plan;
    private final CheckEmitter checks;
    private final SharedMemory shared;
    private final PrivateMemory privates;
    private final Atomics atomics;
    private final Recovery recovery;
    private final Interleaving interleaving;
    private final Map<Param, TableEntry> parameterEntries = new HashMap<>();

    Accesses(
            Vectorizer vectorizer,
            LaneBuilder lanes,
            WideValues values,
            FaultExits faults,
            Value frame) {
        this.vectorizer = vectorizer;
        this.lanes = lanes;
        this.values = values;
        this.frame = frame;
        b = lanes.b;
        environment = lanes.environment;
        checks = new CheckEmitter(lanes, faults, vectorizer.variant.smallBuffers());
        plan = vectorizer.planAccesses(values.analysis);
        var scattered = new ScatteredMemory(lanes);
        interleaving = new Interleaving(lanes, vectorizer.processor);
        shared = new SharedMemory(vectorizer, lanes, values, checks, scattered, interleaving);
        privates = new PrivateMemory(lanes, checks, scattered);
        atomics = new Atomics(lanes, checks);
        recovery = new Recovery(vectorizer, lanes, checks, faults, interleaving);
    }

    /** Called once the whole function is emitted. */
    void finish() {
        interleaving.finish();
    }

    /** Emits a load, a store or an atomic operation, and gives the components of its result. */
    List<Wide> emit(Inst inst) {
        Pointee address = Pointee.of(inst);
        Allocation allocation = vectorizer.plan.of(address.origin());
        AddressSpace space = values.analysis.rules().spaceOf(inst.operand(0));
        List<Value> result;
        if (allocation != null) {
            if (allocation.kind() == Allocation.Kind.PRIVATISED) space = AddressSpace.LOCAL;
            result = perform(resolve(inst, allocation, address), space, true);
        } else if (values.shape(address.origin()).isUniform()) {
            TableEntry entry = entryOf(address.origin());
            result = lookUp(inst, space, entry, offsets(address, entry.offset), true);
        } else {
            result = takeTurns(inst, space, address);
        }
        boolean uniform = inst.type().isVoid() || values.shape(inst).isUniform();
        var parts = new ArrayList<Wide>();
        for (Value part : result)
            parts.add(uniform ? Wide.uniform(part) : new Wide.Varying(lanes.spread(part)));
        return parts;
    }

    private LaneOffsets offsets(Pointee address, Value bias) {
        return LaneOffsets.of(
                address.offset(), bias, values, lanes, vectorizer.variant.smallBuffers());
    }

    private ResolvedAccess resolve(Inst inst, Allocation allocation, Pointee address) {
        long place = allocation.place();
        Value base =
                switch (allocation.kind()) {
                    case ARGUMENT, GLOBAL ->
                            environment.field(Environment.POINTER, place + LaunchBlock.BASE);
                    case LOCAL_ARGUMENT, PRIVATISED ->
                            b.ptrAdd(
                                    environment.worker,
                                    environment.field(place + LaunchBlock.BASE));
                    case LOCAL -> b.ptrAdd(environment.worker, place);
                    case PRIVATE -> b.ptrAdd(frame, place);
                };
        Value size =
                allocation.readOnly() && Pointee.writes(inst)
                        ? Constant.i64(0)
                        : allocation.hasSize()
                                ? Constant.i64(allocation.size())
                                : environment.field(place + LaunchBlock.SIZE);
        boolean mayOverlap =
                allocation.kind() == Allocation.Kind.ARGUMENT
                        && !vectorizer.variant.distinctBuffers();
        return new ResolvedAccess(
                inst,
                base,
                size,
                Constant.i64(allocation.number()),
                offsets(address, Constant.i64(0)),
                allocation.granule(),
                Environment.BUFFERS + (mayOverlap ? 0 : allocation.number()),
                values.analysis.target().checks(inst),
                vectorizer.componentLocations(inst));
    }

    private List<Value> perform(ResolvedAccess access, AddressSpace space, boolean alignedBase) {
        return perform(access, alignedBase, () -> performOrFail(access, space, alignedBase));
    }

    /** Emits an access as {@code usual} does, and lets it recover if it is marked to. */
    private List<Value> perform(
            ResolvedAccess access, boolean alignedBase, Supplier<List<Value>> usual) {
        Inst inst = access.inst();
        if (!inst.has(Flags.RECOVERS)) return usual.get();
        if (Pointee.isProbe(inst)) {
            Value fits = checks.allFit(access);
            return Collections.nCopies(
                    access.components(), b.resize(fits, access.element(), false));
        }
        if (!access.checked()) return usual.get();
        return recovery.around(
                access,
                usual,
                offsets -> {
                    Way way = plan.wayToRecover(inst, access.granule());
                    if (access.granule() == 0) return shared.loadComponent(access, way, offsets);
                    Value narrow =
                            offsets.type().isVector()
                                    ? b.resize(offsets, lanes.vectorType(Type.I32), false)
                                    : offsets;
                    return privates.loadComponent(access, way, narrow, alignedBase);
                });
    }

    private List<Value> performOrFail(
            ResolvedAccess access, AddressSpace space, boolean alignedBase) {
        Inst inst = access.inst();
        if (inst.has(Flags.CHECK_ONLY)) {
            checks.requireCheaply(access);
            return Collections.nCopies(
                    inst.op() == Op.LOAD ? access.components() : 0,
                    Constant.zero(access.element()));
        }
        var operands = new ArrayList<Wide>();
        for (int i = 1; i < inst.operandCount(); i++)
            operands.addAll(values.get(inst.operand(i)).parts());
        if (access.granule() > 0)
            return privates.perform(
                    access, Objects.requireNonNull(plan.inPrivate(inst)), operands, alignedBase);
        // One thread runs a whole group, so local memory needs no real atomics.
        boolean ordered =
                space != AddressSpace.LOCAL
                        && (inst.flags() & (Flags.ATOMIC | Flags.VOLATILE)) != 0;
        if (inst.op() == Op.ATOMIC_RMW
                || inst.op() == Op.CMPXCHG
                || (ordered && access.components() == 1))
            return atomics.perform(access, operands, space == AddressSpace.LOCAL);
        Strategy strategy = Objects.requireNonNull(plan.inShared(inst));
        if (inst.op() == Op.LOAD) return shared.load(access, strategy);
        shared.store(access, strategy, operands);
        return List.of();
    }

    private TableEntry entryOf(Value origin) {
        Value pointer = values.get(origin).first();
        return origin instanceof Param param
                ? parameterEntries.computeIfAbsent(
                        param,
                        _ -> new TableEntry(environment.prologue, pointer, environment, vectorizer))
                : new TableEntry(b, pointer, environment, vectorizer);
    }

    /**
     * Accesses the allocation of an entry. If {@code fromEntry}, the offsets' shape is relative to
     * its pointer.
     */
    private List<Value> lookUp(
            Inst inst,
            AddressSpace space,
            TableEntry entry,
            LaneOffsets offsets,
            boolean fromEntry) {
        boolean checked = values.analysis.target().checks(inst);
        int granule = WorkerBlock.COMMON_GRANULE;
        // If only the pointer can be misaligned, a size of 0 for it makes the bounds check catch
        // that.
        boolean wholeGranules =
                fromEntry
                        && lanes.count > 1
                        && inst.alignment() >= granule
                        && offsets.shape().commonZeros() >= Integer.numberOfTrailingZeros(granule);
        Supplier<List<Value>> inPrivate =
                () -> {
                    Value base = b.ptrAdd(frame, entry.base);
                    Value size = wholeGranules ? entry.alignedPrivateSize : entry.privateSize;
                    var access =
                            new ResolvedAccess(
                                    inst,
                                    base,
                                    size,
                                    entry.number,
                                    offsets,
                                    granule,
                                    0,
                                    checked,
                                    List.of());
                    // A read that only seems to be outside must not give zero.
                    return perform(
                            access.withSize(entry.privateSize),
                            false,
                            () -> performOrFail(access, space, wholeGranules));
                };
        Supplier<List<Value>> inShared =
                () -> {
                    Value base = b.cast(Op.INTTOPTR, entry.base, Environment.POINTER);
                    Value size = Pointee.writes(inst) ? entry.writeSize : entry.readSize;
                    var parts = vectorizer.componentLocations(inst);
                    var access =
                            new ResolvedAccess(
                                    inst, base, size, entry.number, offsets, 0, 0, checked, parts);
                    return perform(access, space, false);
                };
        if (space != AddressSpace.GENERIC)
            return (space == AddressSpace.PRIVATE ? inPrivate : inShared).get();
        Value isPrivate = b.compare(Comparison.NE, entry.privateSize, 0);
        return lanes.either(
                other -> lanes.expect(isPrivate, other),
                inPrivate,
                () -> inShared.get().stream().map(lanes::spread).toList());
    }

    private List<Value> takeTurns(Inst inst, AddressSpace space, Pointee address) {
        Value origins = lanes.vector(values.get(address.origin()));
        Value numbers = PointerCode.number(b, origins);
        Value offsets =
                b.add(
                        PointerCode.offset(b, origins, numbers),
                        lanes.vector(values.get(address.offset())));
        var results = new ArrayList<EmittedVariable>();
        for (int i = 0; !inst.type().isVoid() && i < inst.type().lanes(); i++) {
            results.add(
                    new EmittedVariable(
                            b.function(), lanes.vectorType(Wide.laneType(inst.type()))));
            results.getLast().clear(b);
        }
        lanes.inTurns(() -> {
            Value number = lanes.anyActive(new Wide.Varying(numbers));
            Value same = b.compare(Comparison.EQ, numbers, lanes.spread(number));
            Value rest = lanes.where(b.not(same));
            lanes.mask = lanes.where(same);

            long stride =
                    values.shape(address.origin()).stride()
                            + values.shape(address.offset()).stride();
            var entry =
                    new TableEntry(
                            b, b.op(Op.SHL, number, Pointers.OFFSET_BITS), environment, vectorizer);
            List<Value> parts =
                    lookUp(inst, space, entry, LaneOffsets.likely(stride, offsets), false);
            for (int i = 0; i < parts.size(); i++)
                results.get(i)
                        .set(b, lanes.blend(lanes.spread(parts.get(i)), results.get(i).get(b)));
            return rest;
        });
        return results.stream().map(result -> result.get(b)).toList();
    }

    /** The number of the space that a generic pointer leads to. */
    Wide addressSpace(Inst inst) {
        Value numbers = PointerCode.number(b, lanes.narrowest(values.get(inst.operand(0))));
        Type type = numbers.type().withElement(Type.I32);
        Value space = Constant.of(type, AddressSpace.GLOBAL.number());
        for (Allocation allocation : vectorizer.plan.allocations()) {
            if (!allocation.isLocal() && allocation.kind() != Allocation.Kind.PRIVATE) continue;
            AddressSpace found = allocation.isLocal() ? AddressSpace.LOCAL : AddressSpace.PRIVATE;
            space =
                    b.select(
                            b.compare(Comparison.EQ, numbers, allocation.number()),
                            Constant.of(type, found.number()),
                            space);
        }
        return LaneBuilder.wide(space);
    }
}
