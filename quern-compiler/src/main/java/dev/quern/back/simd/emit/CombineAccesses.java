package dev.quern.back.simd.emit;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.RowTag;
import dev.quern.back.simd.plan.Shape;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.prepare.Aliases;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Turns a work-item's accesses to neighbouring elements, such as the fields of its struct, into one
 * access to a vector. That moves each lane's data once, rather than once for each element.
 */
final class CombineAccesses {
    private static final int MOST_ELEMENTS = 16;
    private static final int LONGEST_MOVE = 128;

    /** A plain access, with its address taken apart. */
    private record Known(Inst inst, Value origin, Affine offset, int size) {
        boolean sharesBase(Known other) {
            return origin.equals(other.origin) && offset.terms().equals(other.offset.terms());
        }

        int distanceTo(Known other) {
            return (int) (other.offset.constant() - offset.constant());
        }
    }

    private final LaneAnalysis analysis;
    private final Aliases aliases;
    private final boolean recoversLater;
    private final Map<Inst, List<Inst>> combined = new HashMap<>();

    /**
     * The accesses to combine, worked out before any is, since the analysis does not follow edits.
     */
    private final List<Runnable> edits = new ArrayList<>();

    /** With {@code recoversLater}, any load may yet be marked as one that recovers. */
    CombineAccesses(LaneAnalysis analysis, Variant variant, boolean recoversLater) {
        this.analysis = analysis;
        this.recoversLater = recoversLater;
        aliases = new Aliases(analysis.fn(), variant);
    }

    /** Gives each new access with those that it stands for, in order of address. */
    Map<Inst, List<Inst>> run() {
        LinearOrder order = analysis.order();
        for (Block block : order.blocks()) {
            var stretch = new ArrayList<Known>();
            for (Inst inst : block) {
                if (Aliases.isPlain(inst)) {
                    Pointee address = Pointee.of(inst);
                    // Behind a loop, an operand no longer has the value that its user saw.
                    Affine offset =
                            Affine.of(
                                    address.offset(),
                                    part -> order.outermostLeft(part.parent(), block) == null);
                    int size = inst.accessType().storeSize(64);
                    stretch.add(new Known(inst, address.origin(), offset, size));
                } else if (inst.hasEffects() && !stretch.isEmpty()) {
                    // Loads move up to the first of their kind, and stores down to the last.
                    plan(plan(stretch, Op.LOAD).reversed(), Op.STORE);
                    stretch = new ArrayList<>();
                }
            }
        }
        edits.forEach(Runnable::run);
        for (List<Inst> parts : combined.values()) {
            for (Inst part : parts) {
                if (!part.has(Flags.CHECK_ONLY)) part.erase();
            }
        }
        return combined;
    }

    /** Gives the accesses in the order that they will have. */
    private List<Known> plan(List<Known> accesses, Op op) {
        var order = new ArrayList<Known>();
        var taken = new HashSet<Inst>();
        for (int i = 0; i < accesses.size(); i++) {
            Known seed = accesses.get(i);
            if (taken.contains(seed.inst())) continue;
            order.add(seed);
            int most = seed.inst().op() == op ? mostElements(seed) : 0;
            if (most < 2) continue;
            var byDistance = new TreeMap<Integer, Known>();
            var passed = new ArrayList<Known>();
            for (Known other : accesses.subList(i, Math.min(accesses.size(), i + LONGEST_MOVE))) {
                boolean fits =
                        other.inst().op() == op
                                && !taken.contains(other.inst())
                                && seed.sharesBase(other)
                                && seed.offset().isLike(other.offset())
                                && other.size() == seed.size()
                                && isNumber(other)
                                && (!mayRecover(other.inst()) || wrapsAlike(seed, other));
                if (fits && passed.stream().noneMatch(between -> mayOverlap(between, other)))
                    byDistance.putIfAbsent(seed.distanceTo(other), other);
                if (op == Op.STORE || other.inst().op() == Op.STORE) passed.add(other);
            }
            var run = new ArrayList<>(List.of(seed));
            for (int step : new int[] {-seed.size(), seed.size()}) {
                for (int at = step; run.size() < most && byDistance.containsKey(at); at += step)
                    run.add(step < 0 ? 0 : run.size(), byDistance.get(at));
            }
            if (run.size() < 2) continue;
            for (Known member : run) {
                taken.add(member.inst());
                if (member != seed) order.add(member);
            }
            edits.add(() -> combine(seed, run));
        }
        return order;
    }

    private boolean mayRecover(Inst access) {
        return access.is(Op.LOAD) && (recoversLater || access.has(Flags.RECOVERS));
    }

    /**
     * Whether a read can still be told its own offset when it is out of bounds. It can if no index
     * wraps between the two, or if the offsets wrap with it: see {@link #periodOf}.
     */
    private static boolean wrapsAlike(Known seed, Known other) {
        return seed.offset().showsWraps() == other.offset().showsWraps()
                && !other.offset().mayWrapFrom(seed.offset());
    }

    /** The offset at which an unsigned index starts again from 0, as {@code i - 1} does; or 0. */
    private static long periodOf(Affine offset) {
        if (!offset.showsWraps()) return 0;
        Affine.Index index = offset.indices().getFirst();
        return index.extension().op() == Op.ZEXT ? index.factor() << Integer.SIZE : 0;
    }

    private static boolean isNumber(Known access) {
        Type type = access.inst().accessType();
        return !type.isVector() && type.bits() >= 8;
    }

    /** Lanes that overlap, as a stencil's do, are better served by an access for each element. */
    private int mostElements(Known access) {
        Inst inst = access.inst();
        AddressSpace space = analysis.rules().spaceOf(inst.operand(0));
        if (!isNumber(access) || space == AddressSpace.PRIVATE || space == AddressSpace.GENERIC)
            return 0;
        Shape shape = analysis.shapes().at(Pointee.of(inst).offset(), inst.parent());
        return shape.isVarying()
                ? MOST_ELEMENTS
                : Math.clamp(Math.abs(shape.stride() / access.size()), 0, MOST_ELEMENTS);
    }

    private boolean mayOverlap(Known a, Known b) {
        if (a.sharesBase(b)) return a.distanceTo(b) < a.size() && a.distanceTo(b) > -b.size();
        return aliases.mayOverlap(a.inst(), b.inst());
    }

    private void combine(Known seed, List<Known> run) {
        Inst model = seed.inst();
        Builder b = Builder.before(model);
        Value pointer = model.operand(0);
        int distance = seed.distanceTo(run.getFirst());
        if (distance != 0) {
            Value origin = pointer.is(Op.PTRADD) ? ((Inst) pointer).operand(0) : pointer;
            pointer = b.ptrAdd(origin, b.op(Op.ADD, Pointee.of(model).offset(), distance));
        }
        Type element = model.accessType();
        List<Inst> parts = run.stream().map(Known::inst).toList();
        Inst whole;
        if (model.op() == Op.LOAD) {
            whole = b.emitLike(model, element.withLanes(parts.size()), pointer);
            if (mayRecover(whole)) whole.setSize(periodOf(seed.offset()));
            for (int i = 0; i < parts.size(); i++)
                parts.get(i)
                        .replaceUsesWith(
                                b.cast(Op.BITCAST, b.extract(whole, i), parts.get(i).type()));
        } else {
            Value values =
                    b.vector(
                            parts.stream()
                                    .map(part -> b.cast(Op.BITCAST, part.operand(1), element))
                                    .toList());
            whole = b.emitLike(model, Type.VOID, pointer, values);
        }
        if (!parts.stream().allMatch(part -> part.has(Flags.PROVEN)))
            whole.setFlags(whole.flags() & ~Flags.PROVEN);
        RowTag.set(whole, RowTag.of(parts.getFirst()));
        combined.put(whole, parts);
        keepChecks(seed, run);
    }

    /**
     * Keeps the bounds checks of the lowest and highest members, if a 32-bit index may wrap between
     * them and the seed. Any wrap within the run shows in one of the two.
     */
    private static void keepChecks(Known seed, List<Known> run) {
        for (int i = 0; i < seed.offset().indices().size(); i++) {
            int index = i;
            Comparator<Known> order =
                    Comparator.comparingLong(
                            member -> member.offset().indices().get(index).value().constant());
            for (Known extreme :
                    List.of(Collections.min(run, order), Collections.max(run, order))) {
                if (extreme.offset().mayWrapFrom(seed.offset())) Pointee.onlyCheck(extreme.inst());
            }
        }
    }
}
