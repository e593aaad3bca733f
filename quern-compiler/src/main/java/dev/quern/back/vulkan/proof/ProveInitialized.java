package dev.quern.back.vulkan.proof;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.analysis.PointerOrigins;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Marks the reads of local memory that can only see what their group has written, so that the
 * memory need not be cleared. It counts the stores that every work-item makes ahead of the first
 * barrier, at places that its local id decides. The group must have the size that the kernel
 * requires.
 */
public final class ProveInitialized implements FunctionPass {
    /** Each access is looked at for each work-item, so only so many are. */
    private static final int MOST_PLACES = 1 << 14;

    /** No device has more local memory. */
    private static final int MOST_BYTES = 1 << 20;

    @Override
    public boolean run(Function fn) {
        if (!fn.isKernel() || fn.kernelInfo().requiredGroupSize().isEmpty()) return false;
        var accesses = new ArrayList<Inst>();
        for (Inst inst : fn.instructions()) {
            if (Claims.isAccess(inst) && Address.spaceOf(inst.operand(0)) == AddressSpace.LOCAL)
                accesses.add(inst);
        }
        if (accesses.isEmpty()) return false;
        var dominators = new Dominators(fn);
        Inst barrier = commonBarrier(fn, dominators);
        if (barrier == null) return false;

        var group = new Group(fn);
        for (Inst store : accesses) {
            if (store.is(Op.STORE) && precedes(store, barrier, dominators)) group.write(store);
        }
        boolean changed = false;
        for (Inst read : accesses) {
            if (read.is(Op.STORE)
                    || !precedes(barrier, read, dominators)
                    || !group.hasWritten(read)) continue;
            read.setFlags(read.flags() | Flags.INITIALIZED);
            changed = true;
        }
        return changed;
    }

    /**
     * The barrier that every work-item comes to before any other, or null. This does not take on
     * trust that a kernel's barriers match, since a wrong one must not see stale memory either.
     */
    private static @Nullable Inst commonBarrier(Function fn, Dominators dominators) {
        Inst first = null;
        for (Block block : dominators.order()) {
            for (Inst inst : block) {
                boolean waits = inst.isConvergent();
                if (!waits && !inst.is(Op.RET) && !inst.is(Op.UNREACHABLE)) continue;
                if (first == null) first = inst;
                else if (!precedes(first, inst, dominators)) return null;
            }
        }
        if (first == null || !first.is(Op.BARRIER) || !dominators.isReducible()) return null;
        if (!(first.operand(0) instanceof Constant.Scalar fences)
                || (fences.bits() & Fences.LOCAL) == 0) return null;
        for (Loop loop : new Loops(fn, dominators).innerFirst()) {
            // After a fault, a work-item returns from within such a loop.
            if (!precedes(first, loop.header().afterPhis(), dominators)
                    && loop.exitsOfEveryIteration(dominators).isEmpty()) return null;
        }
        return first;
    }

    private static boolean precedes(Inst one, Inst other, Dominators dominators) {
        if (one.parent() != other.parent())
            return dominators.isReachable(other.parent())
                    && dominators.isReachable(one.parent())
                    && dominators.dominates(one.parent(), other.parent());
        Inst next = one.next();
        while (next != null && next != other) next = next.next();
        return next != null;
    }

    /** The bytes that a group has written. */
    private static final class Group implements FixedValues.Leaves {
        private final List<Integer> sizes;
        private final int items;
        private final PointerOrigins origins;
        private final LaunchRanges ranges;
        private final FixedValues values;
        private final Map<Value, BitSet> written = new HashMap<>();
        private int item;
        private int placesLeft = MOST_PLACES;

        Group(Function kernel) {
            sizes = kernel.kernelInfo().requiredGroupSize();
            items = sizes.get(0) * sizes.get(1) * sizes.get(2);
            origins = new PointerOrigins(kernel);
            ranges = new LaunchRanges(kernel, List.of(kernel), Map.of());
            values = new FixedValues(List.of(kernel), this);
        }

        void write(Inst store) {
            Value origin = origins.of(store.operand(0));
            BitSet bytes = origin instanceof Inst ? null : bytesOf(store);
            if (bytes == null
                    || (origin instanceof Global global && bytes.length() > global.size())) return;
            written.computeIfAbsent(origin, _ -> new BitSet()).or(bytes);
        }

        boolean hasWritten(Inst read) {
            Value origin = origins.of(read.operand(0));
            BitSet set = written.get(origin);
            if (set == null) return false;
            // A bad index is clamped or rounded down, which cannot take it out of a prefix.
            int prefix = set.nextClearBit(0);
            IntRange offsets = ranges.at(read.operand(0), read);
            if (offsets.min() >= 0 && offsets.max() <= prefix - Claims.sizeOf(read)) return true;
            BitSet bytes = origin instanceof Global ? bytesOf(read) : null;
            if (bytes == null) return false;
            bytes.andNot(set);
            return bytes.isEmpty();
        }

        /** What an access touches in the whole group; null unless that is known, and aligned. */
        private @Nullable BitSet bytesOf(Inst access) {
            var bytes = new BitSet();
            for (item = 0; item < items; item++) {
                values.forget();
                long offset = --placesLeft < 0 ? -1 : offsetOf(access.operand(0));
                if (offset < 0 || offset >= MOST_BYTES || offset % Claims.alignmentOf(access) != 0)
                    return null;
                bytes.set((int) offset, (int) offset + Claims.sizeOf(access));
            }
            return bytes;
        }

        /** Negative if it is not known. */
        private long offsetOf(Value pointer) {
            long offset = 0;
            for (; pointer instanceof Inst step; pointer = step.operand(0)) {
                if (!step.is(Op.PTRADD)
                        || !(values.of(step.operand(1)) instanceof Constant.Scalar distance))
                    return -1;
                offset += distance.signed();
            }
            return offset;
        }

        @Override
        public boolean isLeaf(Inst inst) {
            return inst.is(Op.LOCAL_ID);
        }

        @Override
        public Constant valueOf(Inst id) {
            int axis = (int) ((Constant.Scalar) id.operand(0)).bits();
            int rest = item;
            for (int d = 0; d < axis; d++) rest /= sizes.get(d);
            return Constant.of(id.type(), rest % sizes.get(axis));
        }
    }
}
