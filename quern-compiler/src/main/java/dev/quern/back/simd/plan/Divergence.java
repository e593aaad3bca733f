package dev.quern.back.simd.plan;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Finds each value's shape, and the blocks at which lanes may be waiting while another block runs.
 *
 * <p>The two depend on each other. A branch on a value that is not uniform leaves lanes waiting. A
 * phi is not uniform if lanes arrive at its block while others wait there, and a value is not
 * uniform after a loop that lanes leave at different times. Knowledge only shrinks, so the sweeps
 * end.
 */
public final class Divergence {
    /** Gives the shapes of parameters and of instructions other than phis. */
    public interface Rules {
        Shape of(Local value, Divergence known);

        /** False for a block that ends the launch, since a branch to it makes no lanes diverge. */
        default boolean counts(Block target) {
            return true;
        }
    }

    private final LinearOrder order;
    private final Rules rules;
    private final @Nullable Shape[] shapes;
    private final List<BitSet> waiting = new ArrayList<>();
    private final BitSet joins = new BitSet();
    private final BitSet divergentHeaders = new BitSet();
    private boolean changed;

    public Divergence(Function fn, LinearOrder order, Rules rules) {
        this.order = order;
        this.rules = rules;
        shapes = new Shape[fn.valueLimit()];
        for (int i = 0; i < order.blocks().size(); i++) waiting.add(new BitSet());
        for (Param param : fn.params()) shapes[param.id()] = rules.of(param, this);
        do {
            changed = false;
            for (Block block : order.blocks()) {
                for (Inst inst : block) visit(inst);
                follow(block);
            }
        } while (changed);
    }

    private void visit(Inst inst) {
        if (inst.type().isVoid()) return;
        Shape shape = inst.op() == Op.PHI ? ofPhi(inst) : rules.of(inst, this);
        changed |= !shape.equals(shapes[inst.id()]);
        shapes[inst.id()] = shape;
    }

    private Shape ofPhi(Inst phi) {
        Shape shape = shapes[phi.id()];
        for (int i = 0; i < phi.operandCount(); i++) {
            if (phi.operand(i) instanceof Local local && shapes[local.id()] == null) continue;
            Shape input = at(phi.operand(i), phi.block(i));
            shape = shape == null ? input : shape.merge(input);
        }
        Objects.requireNonNull(shape, "a phi has an input from an earlier block");
        if (!joins.get(order.position(phi.parent()))) return shape;
        return shape.weakenedTo(shape.stride() == 0 ? Shape.Kind.VARYING : Shape.Kind.LIKELY);
    }

    private void follow(Block block) {
        List<Block> targets = block.successors();
        targets.removeIf(target -> !rules.counts(target));
        boolean splits = targets.size() > 1 && splits(block);
        BitSet others = waitingAt(block);
        for (Block target : targets) {
            if (others.get(order.position(target))) set(joins, order.position(target));
            for (Loop loop = order.loops().of(block);
                    loop != null && !loop.contains(target);
                    loop = loop.parent()) {
                int first = others.nextSetBit(0);
                if (splits || (first >= 0 && loop.contains(order.blocks().get(first))))
                    set(divergentHeaders, loop.header().id());
            }
            if (!splits) goOn(candidates(block, List.of(target)));
        }
        if (splits) goOn(candidates(block, targets));
        // The block may be skipped for lack of lanes.
        if (!others.isEmpty()) goOn(candidates(block, List.of()));
    }

    /** Notes that the earliest of these blocks runs next while lanes wait at the rest. */
    private void goOn(BitSet candidates) {
        int next = candidates.nextSetBit(0);
        BitSet rest = waiting.get(next);
        for (int i = candidates.nextSetBit(next + 1); i >= 0; i = candidates.nextSetBit(i + 1))
            set(rest, i);
    }

    private void set(BitSet set, int index) {
        changed |= !set.get(index);
        set.set(index);
    }

    /** The blocks, by position, that may run next once this one has branched to the targets. */
    public BitSet candidates(Block block, List<Block> targets) {
        var candidates = new BitSet();
        candidates.or(waitingAt(block));
        for (Block target : targets) candidates.set(order.position(target));
        return candidates;
    }

    /** The positions of the blocks at which lanes may wait while this one runs. */
    public BitSet waitingAt(Block block) {
        return waiting.get(order.position(block));
    }

    /** Whether the block's lanes may go different ways. */
    public boolean splits(Block block) {
        Inst terminator = block.terminator();
        return terminator.blockCount() > 1 && !at(terminator.operand(0), block).isUniform();
    }

    /** Whether lanes may leave the loop while others stay. */
    public boolean diverges(Loop loop) {
        return divergentHeaders.get(loop.header().id());
    }

    /** Whether the value was there when the analysis ran. */
    public boolean knows(Inst value) {
        return value.id() < shapes.length;
    }

    /** A value's shape where it is defined. */
    public Shape of(Value value) {
        // A pattern switch takes milliseconds to link, and the check of barriers comes here too.
        if (value instanceof Local local) return Objects.requireNonNull(shapes[local.id()]);
        return value instanceof Constant.Scalar scalar
                ? Shape.UNIFORM.withZeros(Long.numberOfTrailingZeros(scalar.bits()))
                : Shape.UNIFORM;
    }

    /** A value's shape as seen from {@code use}. */
    public Shape at(Value value, Block use) {
        Shape shape = of(value);
        return value instanceof Inst inst && leavesDivergently(inst, use)
                ? shape.weakenedTo(Shape.Kind.VARYING)
                : shape;
    }

    /** The shape of an operand, as its instruction sees it. */
    public Shape operand(Inst inst, int index) {
        return at(inst.operand(index), inst.parent());
    }

    public boolean hasUniformOperands(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (!operand(inst, i).isUniform()) return false;
        }
        return true;
    }

    /** Whether the value leaves a divergent loop, so that lanes hold different iterations of it. */
    public boolean leavesDivergently(Inst value, Block use) {
        for (Loop loop = order.loops().of(value.parent());
                loop != null && !loop.contains(use);
                loop = loop.parent()) {
            if (diverges(loop)) return true;
        }
        return false;
    }
}
