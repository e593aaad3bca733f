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
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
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
 * Cuts wide vectors into parts, and repeats each operation on each part. Where an instruction needs
 * a whole vector, its operands are put together by inserts and its result taken apart by extracts.
 */
public abstract class SplitVectors implements FunctionPass {
    private final int mostLanes;

    /** A part of one lane is a scalar. */
    protected SplitVectors(int mostLanes) {
        this.mostLanes = mostLanes;
    }

    protected abstract boolean keepsWhole(Inst inst);

    /** The bits of these scalars as scalars of another type, lowest first. */
    protected abstract List<Value> regroup(Builder b, List<Value> scalars, Type element);

    /** The operation of {@code inst} on the parts of its operands that begin at {@code lane}. */
    protected abstract Value onPart(Builder b, Inst inst, Type type, Value[] operands, int lane);

    @Override
    public boolean run(Function fn) {
        var wide = new ArrayList<Inst>();
        List<Block> order = BlockOrder.reversePostorder(fn);
        boolean pruned = Cfg.retainOnly(fn, order);
        for (Block block : order) {
            for (Inst inst : block) {
                if (touchesWide(inst)) wide.add(inst);
            }
        }
        if (wide.isEmpty()) return pruned;
        new Rewrite(fn).run(wide);
        new RemoveDeadCode().run(fn);
        return true;
    }

    private boolean isWide(Type type) {
        return type.isVector() && (type.lanes() > mostLanes || mostLanes == 1);
    }

    private boolean touchesWide(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (isWide(inst.operand(i).type())) return true;
        }
        return isWide(inst.type());
    }

    private int partCount(Type type) {
        return Math.ceilDiv(type.lanes(), mostLanes);
    }

    private Type partType(Type type, int part) {
        return type.withLanes(Math.min(mostLanes, type.lanes() - part * mostLanes));
    }

    private final class Rewrite {
        private final Map<Value, List<Value>> parts = new HashMap<>();
        private final Builder b;

        Rewrite(Function fn) {
            b = Builder.before(fn.entry().afterPhis());
            for (Param param : fn.params()) {
                if (isWide(param.type())) takeApart(param);
            }
        }

        void run(List<Inst> wide) {
            for (Inst inst : wide) {
                b.moveBefore(inst);
                rewrite(inst);
            }
            for (Inst phi : wide) {
                if (phi.op() != Op.PHI) continue;
                for (int p = 0; p < partCount(phi.type()); p++) {
                    for (int i = 0; i < phi.operandCount(); i++) {
                        ((Inst) part(phi, p)).add(part(phi.operand(i), p), phi.block(i));
                    }
                }
            }
            for (Inst inst : wide) {
                if (inst.isPlaced() && !keepsWhole(inst)) inst.erase();
            }
        }

        private void rewrite(Inst inst) {
            if (keepsWhole(inst)) {
                assemble(inst);
            } else if (inst.op() == Op.SHUFFLE) {
                define(inst, shuffled(inst));
            } else if (inst.op() == Op.EXTRACT) {
                define(inst, List.of(pick(inst.operand(0), inst.operand(1))));
            } else if (inst.op() == Op.INSERT) {
                insert(inst);
            } else if (inst.op() == Op.BITCAST
                    && (mostLanes == 1 || inst.type().lanes() != inst.operand(0).type().lanes())) {
                define(inst, regroup(b, lanes(inst.operand(0)), inst.type().element()));
            } else {
                Type whole = inst.accessType();
                var made = new ArrayList<Value>();
                for (int p = 0; p < partCount(whole); p++) made.add(repeat(inst, whole, p));
                parts.put(inst, made);
            }
        }

        /** The same operation on one part of each operand. */
        private Value repeat(Inst inst, Type whole, int part) {
            Type type = inst.type().isVoid() ? Type.VOID : partType(whole, part);
            if (inst.op() == Op.PHI) return b.emitLike(inst, type);
            Value[] operands = inst.operands();
            Arrays.setAll(operands, i -> part(inst.operand(i), part));
            return onPart(b, inst, type, operands, part * mostLanes);
        }

        private void assemble(Inst inst) {
            for (int i = 0; i < inst.operandCount(); i++) {
                Value operand = inst.operand(i);
                if (!isWide(operand.type()) || operand instanceof Constant) continue;
                Value whole = Constant.undefined(operand.type());
                int index = 0;
                for (Value lane : lanes(operand)) whole = b.insert(whole, lane, index++);
                inst.setOperand(i, whole);
            }
            if (!isWide(inst.type())) return;
            b.moveBefore(Objects.requireNonNull(inst.next()));
            takeApart(inst);
        }

        private void takeApart(Local whole) {
            var lanes = new ArrayList<Value>();
            for (int i = 0; i < whole.type().lanes(); i++) lanes.add(b.extract(whole, i));
            define(whole, lanes);
        }

        private void insert(Inst inst) {
            var made = new ArrayList<Value>();
            Value element = inst.operand(1);
            if (inst.operand(2) instanceof Constant.Scalar index) {
                for (int p = 0; p < partCount(inst.type()); p++) {
                    Value old = part(inst.operand(0), p);
                    if (index.bits() / mostLanes != p) made.add(old);
                    else if (!old.type().isVector()) made.add(element);
                    else made.add(b.insert(old, element, (int) index.bits() % mostLanes));
                }
                parts.put(inst, made);
                return;
            }
            for (Value old : lanes(inst.operand(0))) {
                Value isTarget = b.compare(Comparison.EQ, inst.operand(2), made.size());
                made.add(b.select(isTarget, element, old));
            }
            define(inst, made);
        }

        private List<Value> shuffled(Inst shuffle) {
            var lanes = new ArrayList<Value>();
            int count = shuffle.operand(0).type().lanes();
            for (int i = 0; i < shuffle.type().lanes(); i++) {
                if (((Constant) shuffle.operand(2)).lane(i) instanceof Constant.Scalar pick) {
                    int index = (int) pick.bits();
                    lanes.add(lane(shuffle.operand(index / count), index % count));
                } else {
                    lanes.add(Constant.undefined(shuffle.type().element()));
                }
            }
            return lanes;
        }

        private Value pick(Value vector, Value index) {
            int count = vector.type().lanes();
            if (index instanceof Constant.Scalar known)
                return lane(vector, (int) (known.bits() % count));
            Value picked = lane(vector, 0);
            for (int i = 1; i < count; i++) {
                picked = b.select(b.compare(Comparison.EQ, index, i), lane(vector, i), picked);
            }
            return picked;
        }

        /** Gives a value its lanes. One that is not wide is replaced. */
        private void define(Local value, List<Value> lanes) {
            var made = new ArrayList<Value>();
            for (int i = 0; i < lanes.size(); i += mostLanes) {
                made.add(b.vector(lanes.subList(i, Math.min(lanes.size(), i + mostLanes))));
            }
            if (isWide(value.type())) parts.put(value, made);
            else value.replaceUsesWith(made.getFirst());
        }

        /** A part of a wide vector. Any other value is the same in every part. */
        private Value part(Value value, int part) {
            if (!isWide(value.type())) return value;
            if (!(value instanceof Constant constant))
                return Objects.requireNonNull(parts.get(value)).get(part);
            Type type = partType(value.type(), part);
            if (value instanceof Constant.Undefined) return Constant.undefined(type);
            var lanes = new ArrayList<Constant>();
            for (int i = 0; i < type.lanes(); i++) lanes.add(constant.lane(part * mostLanes + i));
            return type.isVector() ? Constant.vector(lanes) : lanes.getFirst();
        }

        private Value lane(Value vector, int index) {
            Value part = part(vector, index / mostLanes);
            return part.type().isVector() ? b.extract(part, index % mostLanes) : part;
        }

        private List<Value> lanes(Value vector) {
            var lanes = new ArrayList<Value>();
            for (int i = 0; i < vector.type().lanes(); i++) lanes.add(lane(vector, i));
            return lanes;
        }
    }
}
