package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.left;
import static dev.quern.transform.scalar.rules.Match.right;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Rules for moving lanes. */
final class VectorRules {
    private static final int MAX_STEPS = 128;

    private VectorRules() {}

    static Value simplify(Inst inst, Builder b) {
        return switch (inst.op()) {
            case EXTRACT -> extract(inst, b);
            case INSERT -> insert(inst);
            default -> shuffle(inst, b);
        };
    }

    /** Follows a lane back through inserts and shuffles. */
    private static Value extract(Inst extract, Builder b) {
        Value vector = extract.operand(0);
        if (!(extract.operand(1) instanceof Constant.Scalar index)) return extract;
        if (index.bits() >= vector.type().lanes()) return Constant.undefined(extract.type());
        int lane = (int) index.bits();
        for (int step = 0; step < MAX_STEPS && vector instanceof Inst source; step++) {
            if (source.op() == Op.INSERT && source.operand(2) instanceof Constant.Scalar written) {
                if (written.bits() == lane) return source.operand(1);
                vector = source.operand(0);
            } else if (source.op() == Op.SHUFFLE) {
                int pick = pick(source, lane);
                if (pick < 0) return Constant.undefined(extract.type());
                int count = left(source).type().lanes();
                vector = source.operand(pick / count);
                lane = pick % count;
            } else {
                break;
            }
        }
        return vector == extract.operand(0) ? extract : b.extract(vector, lane);
    }

    /** The lane of its operands that a shuffle puts here, or -1 for none. */
    private static int pick(Inst shuffle, int lane) {
        return ((Constant) shuffle.operand(2)).lane(lane) instanceof Constant.Scalar pick
                ? (int) pick.bits()
                : -1;
    }

    private static Value insert(Inst insert) {
        Value vector = insert.operand(0);
        Value element = insert.operand(1);
        boolean putsBack =
                element.is(Op.EXTRACT)
                        && left(element) == vector
                        && right(element).equals(insert.operand(2));
        return putsBack || element instanceof Constant.Undefined ? vector : insert;
    }

    private static Value shuffle(Inst shuffle, Builder b) {
        Value first = shuffle.operand(0);
        int count = first.type().lanes();
        var picks = new int[shuffle.type().lanes()];
        boolean identity = shuffle.type().equals(first.type());
        for (int lane = 0; lane < picks.length; lane++) {
            picks[lane] = pick(shuffle, lane);
            if (picks[lane] >= count) return shuffle;
            identity &= picks[lane] < 0 || picks[lane] == lane;
        }
        if (identity) return first;
        Inst inner = Match.as(first, Op.SHUFFLE);
        if (inner == null) return shuffle;
        for (int lane = 0; lane < picks.length; lane++) {
            if (picks[lane] >= 0) picks[lane] = pick(inner, picks[lane]);
        }
        return b.shuffle(left(inner), right(inner), picks);
    }
}
