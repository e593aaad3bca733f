package dev.quern.transform.legalize;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Bits;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.scalar.RemoveDeadCode;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Replaces each vector operation and phi with one for each lane. Afterwards a vector is either a
 * parameter or the result of a load or call, read only by extracts of constant lanes; or it is a
 * constant or a chain of inserts, used only by a store, a call or a return.
 */
public final class Scalarize implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        if (isScalar(fn)) return false;
        List<Block> order = BlockOrder.reversePostorder(fn);
        Cfg.retainOnly(fn, order);
        new Rewrite(fn).run(order);
        new RemoveDeadCode().run(fn);
        return true;
    }

    /** Whether the instruction works on whole vectors where it has any. */
    private static boolean keepsVectors(Inst inst) {
        return !inst.op().isPure() && inst.op() != Op.PHI;
    }

    private static boolean isScalar(Function fn) {
        for (Block block : fn.blocks()) {
            for (Inst inst : block) {
                if (!isScalar(inst)) return false;
            }
        }
        return true;
    }

    private static boolean isScalar(Inst inst) {
        if (inst.op() == Op.EXTRACT) {
            return inst.operand(1) instanceof Constant.Scalar && !isAssembled(inst.operand(0));
        }
        if (inst.op() == Op.INSERT) {
            return inst.operand(2) instanceof Constant.Scalar && isAssembled(inst.operand(0));
        }
        if (inst.type().isVector() && !keepsVectors(inst)) return false;
        for (int i = 0; i < inst.operandCount(); i++) {
            Value operand = inst.operand(i);
            if (operand.type().isVector() && !(keepsVectors(inst) && isAssembled(operand)))
                return false;
        }
        return true;
    }

    private static boolean isAssembled(Value vector) {
        return vector instanceof Constant || vector.is(Op.INSERT);
    }

    private static final class Rewrite {
        private final Function fn;
        private final Map<Local, Value[]> lanes = new HashMap<>();
        private final List<Inst> phis = new ArrayList<>();
        private final Builder b;

        Rewrite(Function fn) {
            this.fn = fn;
            b = Builder.before(fn.entry().afterPhis());
        }

        void run(List<Block> order) {
            var originals = new ArrayList<Inst>();
            for (Block block : order) {
                for (Inst inst : block) originals.add(inst);
            }
            for (Local param : fn.params()) takeApart(param);
            for (Inst inst : originals) rewrite(inst);
            for (Inst phi : phis) {
                for (int lane = 0; lane < phi.type().lanes(); lane++) {
                    var scalar = (Inst) lane(phi, lane);
                    for (int i = 0; i < phi.operandCount(); i++) {
                        scalar.add(lane(phi.operand(i), lane), phi.block(i));
                    }
                }
            }
        }

        /** One lane of a vector that has been rewritten. A scalar is the same in every lane. */
        private Value lane(Value value, int index) {
            if (!value.type().isVector()) return value;
            if (value instanceof Constant constant) return constant.lane(index);
            return Objects.requireNonNull(lanes.get((Local) value))[index];
        }

        private void takeApart(Local value) {
            if (!value.type().isVector()) return;
            var parts = new Value[value.type().lanes()];
            for (int i = 0; i < parts.length; i++) parts[i] = b.extract(value, i);
            lanes.put(value, parts);
        }

        private void rewrite(Inst inst) {
            b.moveBefore(inst);
            if (keepsVectors(inst)) {
                assembleOperands(inst);
                if (!inst.type().isVector()) return;
                b.moveBefore(Objects.requireNonNull(inst.next()));
                takeApart(inst);
            } else if (inst.type().isVector()) {
                var parts = new Value[inst.type().lanes()];
                for (int i = 0; i < parts.length; i++) parts[i] = computeLane(inst, i);
                lanes.put(inst, parts);
                if (inst.op() == Op.PHI) phis.add(inst);
            } else if (inst.op() == Op.EXTRACT) {
                inst.replaceWith(pick(inst.operand(0), inst.operand(1)));
            } else if (inst.op() == Op.BITCAST && inst.operand(0).type().isVector()) {
                inst.replaceWith(regroup(inst.operand(0), inst.type(), 0));
            }
        }

        private void assembleOperands(Inst inst) {
            for (int i = 0; i < inst.operandCount(); i++) {
                Value operand = inst.operand(i);
                if (!operand.type().isVector() || operand instanceof Constant) continue;
                Value vector = Constant.undefined(operand.type());
                for (int lane = 0; lane < operand.type().lanes(); lane++) {
                    vector = b.insert(vector, lane(operand, lane), lane);
                }
                inst.setOperand(i, vector);
            }
        }

        private Value computeLane(Inst inst, int lane) {
            Type element = inst.type().element();
            return switch (inst.op()) {
                case PHI -> b.emitLike(inst, element);
                case BITCAST -> regroup(inst.operand(0), element, lane);
                case INSERT -> inserted(inst, lane);
                case SHUFFLE -> shuffled(inst, lane);
                default -> {
                    Value[] operands = inst.operands();
                    Arrays.setAll(operands, i -> lane(inst.operand(i), lane));
                    if (inst.op() == Op.PTRADD) {
                        operands[1] = b.resize(operands[1], fn.module().sizeType(), true);
                    }
                    yield b.emitLike(inst, element, operands);
                }
            };
        }

        private Value inserted(Inst insert, int lane) {
            Value old = lane(insert.operand(0), lane);
            if (insert.operand(2) instanceof Constant.Scalar index) {
                return index.bits() == lane ? insert.operand(1) : old;
            }
            return b.select(
                    b.compare(Comparison.EQ, insert.operand(2), lane), insert.operand(1), old);
        }

        private Value shuffled(Inst shuffle, int lane) {
            if (!(((Constant) shuffle.operand(2)).lane(lane) instanceof Constant.Scalar index)) {
                return Constant.undefined(shuffle.type().element());
            }
            int count = shuffle.operand(0).type().lanes();
            return lane(shuffle.operand((int) index.bits() / count), (int) index.bits() % count);
        }

        private Value pick(Value vector, Value index) {
            int count = vector.type().lanes();
            if (index instanceof Constant.Scalar known) {
                return lane(vector, known.bits() < count ? (int) known.bits() : 0);
            }
            Value picked = lane(vector, 0);
            for (int i = 1; i < count; i++) {
                picked = b.select(b.compare(Comparison.EQ, index, i), lane(vector, i), picked);
            }
            return picked;
        }

        /** One lane of {@code source}, when its bits are divided into lanes of another type. */
        private Value regroup(Value source, Type element, int lane) {
            int from = source.type().bits();
            int width = element.bits();
            if (from == width) return Bits.reinterpret(b, lane(source, lane), element);
            Value bits = null;
            for (int i = lane * width / from; i * from < (lane + 1) * width; i++) {
                bits =
                        Bits.join(
                                b,
                                bits,
                                Bits.place(b, lane(source, i), i * from - lane * width, width));
            }
            return Bits.reinterpret(b, Objects.requireNonNull(bits), element);
        }
    }
}
