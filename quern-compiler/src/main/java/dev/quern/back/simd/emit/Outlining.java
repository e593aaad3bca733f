package dev.quern.back.simd.emit;

import dev.quern.analysis.Dominators;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Makes a function of each part of another's blocks, and leaves that one a loop that calls them. A
 * part takes the original arguments, a frame and the number of the block to start at, and gives the
 * number of the block that comes next. Values pass between parts through slots in the frame.
 */
final class Outlining {
    /** A block's number is its part's index in the high bits, and its place there in the low. */
    private static final int PLACE_BITS = 16;

    private static final int RETURNED = -1;

    private final Function fn;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Block, Integer> numbers = new HashMap<>();
    private final Map<Inst, Long> valueSlots = new LinkedHashMap<>();

    /** Where an edge from another part leaves a phi's input. */
    private final Map<Inst, Long> inputSlots = new HashMap<>();

    /** The result's slot comes first. */
    private long frameSize;

    Outlining(Function fn, List<List<Block>> runs) {
        this.fn = fn;
        frameSize = fn.returnType().isVoid() ? 0 : fn.returnType().storeSize(64);
        for (List<Block> run : runs) {
            for (int i = 0; i < run.size(); i++)
                numbers.put(run.get(i), parts.size() << PLACE_BITS | i);
            parts.add(new Part(run));
        }
    }

    void run() {
        parts.forEach(Part::copy);
        valueSlots.forEach((value, slot) -> partOf(value.parent()).keep(value, slot));
        fn.removeBlocks(_ -> true);
        var b = new Builder(fn.addBlock());
        Value frame = b.alloca(Math.max(1, frameSize), 64);
        Block loop = fn.addBlock();
        Block done = fn.addBlock();
        Inst next = Builder.phi(loop, Type.I32);
        next.add(Constant.i32(0), b.block());
        b.jump(loop);
        b.moveToEnd(loop);
        Inst dispatch = b.switchOn(b.op(Op.ASHR, next, PLACE_BITS), done);
        var arguments = new ArrayList<Value>(fn.params());
        arguments.addAll(List.of(frame, next));
        for (int i = 0; i < parts.size(); i++) {
            b.moveToEnd(fn.addBlock());
            dispatch.add(Constant.i32(i), b.block());
            next.add(b.call(parts.get(i).target, arguments), b.block());
            b.jump(loop);
        }
        b.moveToEnd(done);
        if (fn.returnType().isVoid()) b.ret();
        else b.ret(Environment.load(b, fn.returnType(), frame, 0, Environment.SAVED));
    }

    private int numberOf(Block block) {
        return Objects.requireNonNull(numbers.get(block));
    }

    private Part partOf(Block block) {
        return parts.get(numberOf(block) >> PLACE_BITS);
    }

    private long slotOf(Inst value, Map<Inst, Long> slots) {
        return slots.computeIfAbsent(value, _ -> newSlot(value.type().storeSize(64)));
    }

    private long newSlot(long size) {
        long alignment = Math.min(64, Long.highestOneBit(size));
        long slot = Math.ceilDiv(frameSize, alignment) * alignment;
        frameSize = slot + size;
        return slot;
    }

    /** One of the new functions. */
    private final class Part {
        private final List<Block> blocks;
        private final Function target;
        private final Cloner cloner;
        private final Value frame;
        private final Block head;

        /** By block of another part: the block that leaves for it. */
        private final Map<Block, Block> exits = new LinkedHashMap<>();

        Part(List<Block> blocks) {
            this.blocks = blocks;
            var types = new ArrayList<>(fn.parameterTypes());
            types.addAll(List.of(Environment.POINTER, Type.I32));
            target =
                    fn.module()
                            .addFunction(
                                    fn.module().freeName(fn.name() + ".part"), Type.I32, types);
            target.traits().add(Function.Trait.NO_INLINE);
            cloner = new Cloner(target);
            frame = target.param(fn.params().size());
            head = target.addBlock();
        }

        private boolean holds(Block block) {
            return partOf(block) == this;
        }

        void copy() {
            for (Param param : fn.params()) cloner.map(param, target.param(param.index()));
            for (Block block : blocks) {
                for (Inst inst : block) {
                    if (inst.op() == Op.ALLOCA)
                        cloner.map(inst, new Builder(head).ptrAdd(frame, newSlot(inst.size())));
                }
                for (Block successor : block.successors()) {
                    if (!holds(successor)) exits.computeIfAbsent(successor, this::addExit);
                }
            }
            cloner.copyRegion(blocks);
            var entries = new LinkedHashMap<Block, Block>();
            Inst dispatch =
                    new Builder(head).switchOn(target.params().getLast(), target.addBlock());
            new Builder(dispatch.block(0)).unreachable();
            for (Block block : blocks) {
                if (block != fn.entry() && block.predecessors().stream().allMatch(this::holds))
                    continue;
                Block entry = target.addBlock();
                new Builder(entry).jump(cloner.copyOf(block));
                dispatch.add(Constant.i32(numberOf(block)), entry);
                entries.put(block, entry);
            }
            var dominators = new Dominators(target);
            for (Block block : blocks) connect(block, entries.get(block), dominators);
            exits.forEach((next, exit) -> passInputs(next, exit, dominators));
        }

        private Block addExit(Block next) {
            Block exit = target.addBlock();
            new Builder(exit).ret(Constant.i32(numberOf(next)));
            cloner.map(next, exit);
            return exit;
        }

        private void connect(Block block, @Nullable Block entry, Dominators dominators) {
            var loaded = new HashMap<Value, Value>();
            for (Inst inst : block) {
                if (inst.op() == Op.ALLOCA) continue;
                var copy = (Inst) cloner.copyOf(inst);
                if (inst.op() == Op.PHI) {
                    connectPhi(inst, copy, entry, dominators);
                    continue;
                }
                for (int i = 0; i < inst.operandCount(); i++)
                    copy.setOperand(
                            i,
                            loaded.computeIfAbsent(
                                    inst.operand(i),
                                    operand -> valueAt(operand, copy, dominators)));
                if (inst.op() != Op.RET) continue;
                Builder b = Builder.before(copy);
                for (Value result : copy.operands())
                    Environment.store(b, frame, 0, result, Environment.SAVED);
                b.ret(Constant.i32(RETURNED));
                copy.erase();
            }
        }

        private void connectPhi(Inst phi, Inst copy, @Nullable Block entry, Dominators dominators) {
            int kept = 0;
            for (int i = 0; i < phi.operandCount(); i++) {
                if (holds(phi.block(i))) copy.setOperand(kept++, inputOf(phi, i, dominators));
            }
            if (entry != null) copy.add(load(entry.terminator(), phi, inputSlots), entry);
        }

        private void passInputs(Block next, Block exit, Dominators dominators) {
            for (Inst phi : next.phis()) {
                Inst input = Builder.phi(exit, phi.type());
                for (int i = 0; i < phi.operandCount(); i++) {
                    if (holds(phi.block(i)))
                        input.add(inputOf(phi, i, dominators), cloner.copyOf(phi.block(i)));
                }
                Environment.store(
                        Builder.before(exit.terminator()),
                        frame,
                        slotOf(phi, inputSlots),
                        input,
                        Environment.SAVED);
            }
        }

        private Value inputOf(Inst phi, int index, Dominators dominators) {
            return valueAt(
                    phi.operand(index), cloner.copyOf(phi.block(index)).terminator(), dominators);
        }

        /**
         * A value is reloaded from its slot unless its definition dominates the use within this
         * part.
         */
        private Value valueAt(Value value, Inst use, Dominators dominators) {
            if (!(value instanceof Inst inst)) return cloner.copyOf(value);
            boolean atHand =
                    holds(inst.parent())
                            && (inst.op() == Op.ALLOCA
                                    || dominators.dominates(
                                            cloner.copyOf(inst.parent()), use.parent()));
            return atHand ? cloner.copyOf(inst) : load(use, inst, valueSlots);
        }

        private Value load(Inst before, Inst value, Map<Inst, Long> slots) {
            return Environment.load(
                    Builder.before(before),
                    value.type(),
                    frame,
                    slotOf(value, slots),
                    Environment.SAVED);
        }

        void keep(Inst value, long slot) {
            Value copy = cloner.copyOf(value);
            Inst place =
                    switch (value.op()) {
                        case ALLOCA -> head.terminator();
                        case PHI -> ((Inst) copy).parent().afterPhis();
                        default -> Objects.requireNonNull(((Inst) copy).next());
                    };
            Environment.store(Builder.before(place), frame, slot, copy, Environment.SAVED);
        }
    }
}
