package dev.quern.transform.scalar.rules;

import static dev.quern.transform.scalar.rules.Match.left;

import dev.quern.analysis.Ranges;
import dev.quern.eval.Arithmetic;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** Rules for chains of conversions. */
final class CastRules {
    private CastRules() {}

    static Value simplify(Inst cast, Builder b) {
        Value x = cast.operand(0);
        Type type = cast.type();
        if (x.type().equals(type)) return x;
        return switch (cast.op()) {
            case TRUNC -> truncate(cast, b);
            case ZEXT, SEXT -> extend(cast, b);
            case BITCAST -> x.is(Op.BITCAST) ? b.cast(Op.BITCAST, left(x), type) : cast;
            case FPEXT -> x.is(Op.FPEXT) ? b.cast(Op.FPEXT, left(x), type) : cast;
            case FPTRUNC -> FloatRules.narrow(cast, b);
            case ADDRSPACECAST -> undoes(cast, Op.ADDRSPACECAST) ? left(x) : cast;
            case INTTOPTR ->
                    undoes(cast, Op.PTRTOINT) && isPointerWide(x.type(), b) ? left(x) : cast;
            case PTRTOINT -> undoes(cast, Op.INTTOPTR) && isPointerWide(type, b) ? left(x) : cast;
            default -> cast;
        };
    }

    private static boolean undoes(Inst cast, Op inner) {
        Value x = cast.operand(0);
        return x.is(inner) && left(x).type().equals(cast.type());
    }

    private static boolean isPointerWide(Type integer, Builder b) {
        return integer.bits() == b.function().module().pointerBits();
    }

    private static Value truncate(Inst trunc, Builder b) {
        Value x = trunc.operand(0);
        if (x.is(Op.ZEXT) || x.is(Op.SEXT) || x.is(Op.TRUNC)) {
            return b.resize(left(x), trunc.type(), x.is(Op.SEXT));
        }
        long kept = Arithmetic.mask(trunc.type().bits());
        if ((Ranges.of(x).possibleOnes() & kept) == 0) return Constant.zero(trunc.type());
        Value simpler = BitRules.keeping(x, kept);
        return simpler == x ? trunc : b.cast(Op.TRUNC, simpler, trunc.type());
    }

    private static Value extend(Inst extend, Builder b) {
        Value x = extend.operand(0);
        if (x.is(Op.ZEXT) || x.is(extend.op()))
            return b.cast(((Inst) x).op(), left(x), extend.type());
        if (!undoes(extend, Op.TRUNC)) return extend;
        int magnitudeBits = x.type().bits() - (extend.op() == Op.SEXT ? 1 : 0);
        return Ranges.of(left(x)).possibleOnes() >>> magnitudeBits == 0 ? left(x) : extend;
    }
}
