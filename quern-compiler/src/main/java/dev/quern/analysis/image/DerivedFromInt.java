package dev.quern.analysis.image;

import dev.quern.builtin.Mangler;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Finds out whether a float is a whole number because it was converted from an integer and then
 * only copied.
 */
public final class DerivedFromInt {
    /** One lane of a vector, or a scalar as lane 0. */
    public record Lane(Value value, int index) {
        /** The lane that this is a plain copy of, through any vector building. */
        public Lane source() {
            Lane lane = this;
            for (Lane next = step(); next != lane; next = lane.step()) lane = next;
            return lane;
        }

        private Lane step() {
            if (value instanceof Constant.Vector vector) return new Lane(vector.lane(index), 0);
            if (!(value instanceof Inst inst)) return this;
            if (inst.op() == Op.EXTRACT && inst.operand(1) instanceof Constant.Scalar at) {
                boolean inRange = at.bits() < inst.operand(0).type().lanes();
                return inRange ? new Lane(inst.operand(0), (int) at.bits()) : this;
            }
            if (inst.op() == Op.INSERT && inst.operand(2) instanceof Constant.Scalar at) {
                return at.bits() == index ? new Lane(inst.operand(1), 0) : of(inst.operand(0));
            }
            if (inst.op() != Op.SHUFFLE) return this;
            if (!(((Constant) inst.operand(2)).lane(index) instanceof Constant.Scalar pick)) {
                return new Lane(Constant.undefined(inst.type().element()), 0);
            }
            int width = inst.operand(0).type().lanes();
            return new Lane(inst.operand((int) pick.bits() / width), (int) pick.bits() % width);
        }

        /** The same lane of another value. */
        public Lane of(Value other) {
            return new Lane(other, index);
        }
    }

    private DerivedFromInt() {}

    /** Whether a lane is an integer, a converted one, a whole constant, or a choice among those. */
    public static boolean holds(Lane start) {
        var seen = new HashSet<Lane>();
        var pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            Lane lane = pending.remove().source();
            if (!seen.add(lane) || isWhole(lane.value())) continue;
            List<Lane> choices = choices(lane);
            if (choices.isEmpty()) return false;
            pending.addAll(choices);
        }
        return true;
    }

    private static boolean isWhole(Value value) {
        if (value.type().isInteger() || value instanceof Constant.Undefined) return true;
        if (value instanceof Constant.Scalar constant) {
            return Double.isFinite(constant.real()) && constant.real() % 1 == 0;
        }
        if (value instanceof Inst call && call.op() == Op.CALL) {
            return call.callee().isDeclaration()
                    && Mangler.baseName(call.callee().name()).startsWith("convert_float")
                    && call.operand(0).type().isInteger();
        }
        return value.is(Op.SITOFP) || value.is(Op.UITOFP);
    }

    private static List<Lane> choices(Lane lane) {
        var choices = new ArrayList<Lane>();
        if (lane.value() instanceof Inst inst && (inst.is(Op.PHI) || inst.is(Op.SELECT))) {
            for (int i = inst.is(Op.PHI) ? 0 : 1; i < inst.operandCount(); i++) {
                choices.add(lane.of(inst.operand(i)));
            }
        }
        return choices;
    }
}
