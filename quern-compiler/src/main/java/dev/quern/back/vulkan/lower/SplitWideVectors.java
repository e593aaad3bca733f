package dev.quern.back.vulkan.lower;

import dev.quern.analysis.BlockOrder;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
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
 * Cuts vectors into parts of at most four lanes. A wide vector is left only where it crosses a
 * call: there it is put together by inserts and taken apart by extracts, and is written as an
 * array.
 */
public final class SplitWideVectors implements FunctionPass {
    private final Shader shader;

    public SplitWideVectors(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Function fn) {
        var wide = new ArrayList<Inst>();
        boolean pruned = Cfg.removeUnreachable(fn);
        for (Block block : BlockOrder.reversePostorder(fn)) {
            for (Inst inst : block) {
                if (touchesWide(inst)) wide.add(inst);
            }
        }
        if (wide.isEmpty()) return pruned;
        new Rewrite(fn).run(wide);
        new RemoveDeadCode().run(fn);
        return true;
    }

    private static boolean isWide(Type type) {
        return type.lanes() > Lanes.MAX;
    }

    private static boolean touchesWide(Inst inst) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (isWide(inst.operand(i).type())) return true;
        }
        return isWide(inst.type());
    }

    private static int partCount(Type type) {
        return Math.ceilDiv(type.lanes(), Lanes.MAX);
    }

    private static Type partType(Type type, int part) {
        return type.withLanes(Math.min(Lanes.MAX, type.lanes() - part * Lanes.MAX));
    }

    private final class Rewrite {
        private final Map<Value, List<Value>> parts = new HashMap<>();
        private final Builder b;

        Rewrite(Function fn) {
            b = Builder.before(fn.entry().afterPhis());
            for (Param param : fn.params()) {
                if (isWide(param.type())) define(param, Lanes.of(b, param));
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

        private boolean keepsWhole(Inst inst) {
            return inst.op() == Op.RET
                    || (inst.op() == Op.CALL && shader.intrinsicOf(inst) == null);
        }

        private void rewrite(Inst inst) {
            if (keepsWhole(inst)) {
                crossCall(inst);
            } else if (inst.op() == Op.SHUFFLE) {
                define(inst, shuffled(inst));
            } else if (inst.op() == Op.EXTRACT) {
                define(inst, List.of(pick(inst.operand(0), inst.operand(1))));
            } else if (inst.op() == Op.INSERT) {
                insert(inst);
            } else if (inst.op() == Op.BITCAST
                    && inst.type().lanes() != inst.operand(0).type().lanes()) {
                define(inst, Lanes.regroup(b, lanes(inst.operand(0)), inst.type().element()));
            } else {
                Type whole = inst.op() == Op.STORE ? inst.operand(1).type() : inst.type();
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
            Intrinsic intrinsic = shader.intrinsicOf(inst);
            if (intrinsic != null) return shader.call(b, intrinsic, type, operands);
            if (inst.op() != Op.LOAD && inst.op() != Op.STORE)
                return b.emitLike(inst, type, operands);
            int offset = part * Lanes.MAX * Lanes.bytes(whole.element());
            operands[0] = b.ptrAdd(operands[0], offset);
            Inst access = b.emitLike(inst, type, operands);
            access.setAlignment(Integer.lowestOneBit(inst.alignment() | offset));
            return access;
        }

        private void crossCall(Inst inst) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (isWide(inst.operand(i).type()))
                    inst.setOperand(i, b.vector(lanes(inst.operand(i))));
            }
            if (!isWide(inst.type())) return;
            b.moveBefore(Objects.requireNonNull(inst.next()));
            define(inst, Lanes.of(b, inst));
        }

        private void insert(Inst inst) {
            var made = new ArrayList<Value>();
            Value element = inst.operand(1);
            if (inst.operand(2) instanceof Constant.Scalar index) {
                for (int p = 0; p < partCount(inst.type()); p++) {
                    Value old = part(inst.operand(0), p);
                    if (index.bits() / Lanes.MAX != p) made.add(old);
                    else if (!old.type().isVector()) made.add(element);
                    else made.add(b.insert(old, element, (int) index.bits() % Lanes.MAX));
                }
                parts.put(inst, made);
                return;
            }
            for (Value old : lanes(inst.operand(0))) {
                made.add(
                        b.select(
                                b.compare(Comparison.EQ, inst.operand(2), made.size()),
                                element,
                                old));
            }
            define(inst, made);
        }

        private List<Value> shuffled(Inst shuffle) {
            var lanes = new ArrayList<Value>();
            int count = shuffle.operand(0).type().lanes();
            for (int i = 0; i < shuffle.type().lanes(); i++) {
                lanes.add(
                        ((Constant) shuffle.operand(2)).lane(i) instanceof Constant.Scalar pick
                                ? lane(
                                        shuffle.operand((int) pick.bits() / count),
                                        (int) pick.bits() % count)
                                : Constant.undefined(shuffle.type().element()));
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
            for (int i = 0; i < lanes.size(); i += Lanes.MAX) {
                made.add(b.vector(lanes.subList(i, Math.min(lanes.size(), i + Lanes.MAX))));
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
            for (int i = 0; i < type.lanes(); i++) lanes.add(constant.lane(part * Lanes.MAX + i));
            return type.isVector() ? Constant.vector(lanes) : lanes.getFirst();
        }

        private Value lane(Value vector, int index) {
            Value part = part(vector, index / Lanes.MAX);
            return part.type().isVector() ? b.extract(part, index % Lanes.MAX) : part;
        }

        private List<Value> lanes(Value vector) {
            var lanes = new ArrayList<Value>();
            for (int i = 0; i < vector.type().lanes(); i++) lanes.add(lane(vector, i));
            return lanes;
        }
    }
}
