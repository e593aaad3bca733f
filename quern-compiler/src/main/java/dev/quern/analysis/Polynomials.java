package dev.quern.analysis;

import dev.quern.analysis.Symbol.Kind;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Each integer of a kernel as a polynomial, and each pointer as its distance in bytes from its
 * {@linkplain PointerOrigins origin}. A value that is no polynomial of others is a new symbol.
 *
 * <p>Arithmetic is taken not to wrap, so this tells what an index means and proves nothing. Proofs
 * use {@link Affine}, which has no products of unknowns.
 */
final class Polynomials {
    private static final int MAX_TERMS = 32;
    private static final int MAX_DEGREE = 6;

    /** A narrower integer is cut short on purpose, so it no longer stands for the wider one. */
    private static final int MIN_INDEX_BITS = 16;

    private final Map<Inst, Polynomial> known = new HashMap<>();
    private final PointerOrigins origins;
    private final Loops loops;
    private final int dimensions;

    /** In dimensions from {@code dimensions} on, ids are 0 and sizes are 1. */
    Polynomials(Dominators dominators, Loops loops, PointerOrigins origins, int dimensions) {
        this.origins = origins;
        this.loops = loops;
        this.dimensions = dimensions;
        for (Block block : dominators.order()) {
            for (Inst inst : block) {
                if (inst.type().isVoid()) continue;
                Polynomial exact = inst.type() instanceof Type.Vector ? null : express(inst);
                known.put(inst, exact != null && isModest(exact) ? exact : opaque(inst));
            }
        }
    }

    private static boolean isModest(Polynomial polynomial) {
        for (List<Symbol> product : polynomial.terms().keySet()) {
            if (product.size() > MAX_DEGREE) return false;
        }
        return polynomial.terms().size() <= MAX_TERMS;
    }

    Polynomial of(Value value) {
        if (value instanceof Inst inst) return known.getOrDefault(inst, Polynomial.ZERO);
        if (!(value.type() instanceof Type.Int)) return Polynomial.ZERO;
        if (value instanceof Param param) return argument(param, 0, param.type());
        return Polynomial.of(value instanceof Constant.Scalar scalar ? scalar.signed() : 0);
    }

    /** One lane of a vector that is put together lane by lane. A scalar is its own only lane. */
    Polynomial lane(Value vector, int lane) {
        while (vector instanceof Inst insert && insert.op() == Op.INSERT) {
            if (!(insert.operand(2) instanceof Constant.Scalar place)) break;
            if (place.bits() == lane) return of(insert.operand(1));
            vector = insert.operand(0);
        }
        if (vector instanceof Param param && param.type().element() instanceof Type.Int type) {
            return argument(param, lane * (type.bits() / Byte.SIZE), type);
        }
        return of(vector instanceof Constant constant ? constant.lane(lane) : vector);
    }

    /** The symbol that counts a loop's iterations. */
    static Symbol counter(Loop loop) {
        return new Symbol(Kind.COUNTER, loop.header().id());
    }

    private static Polynomial argument(Param param, int offset, Type type) {
        int size = Math.ceilDiv(type.bits(), Byte.SIZE);
        return Polynomial.of(new Symbol(Kind.ARGUMENT, param.index(), offset, size));
    }

    private @Nullable Polynomial express(Inst inst) {
        if (inst.type() instanceof Type.Pointer) {
            if (origins.of(inst) == inst) return Polynomial.ZERO;
        } else if (!(inst.type() instanceof Type.Int)) {
            return null;
        }
        if (inst.op().kind() == Op.Kind.WORK_ITEM) return query(inst);
        return switch (inst.op()) {
            case ADD, PTRADD -> of(inst.operand(0)).plus(of(inst.operand(1)));
            case SUB -> of(inst.operand(0)).minus(of(inst.operand(1)));
            case MUL -> of(inst.operand(0)).times(of(inst.operand(1)));
            case SEXT, ZEXT, ADDRSPACECAST -> of(inst.operand(0));
            case TRUNC -> inst.type().bits() >= MIN_INDEX_BITS ? of(inst.operand(0)) : null;
            case SHL, ASHR, LSHR, AND, OR, XOR ->
                    inst.operand(1) instanceof Constant.Scalar constant
                            ? bitwise(inst.op(), of(inst.operand(0)), constant.signed())
                            : null;
            case EXTRACT ->
                    inst.operand(1) instanceof Constant.Scalar place
                                    && inst.operand(0) instanceof Param
                            ? lane(inst.operand(0), (int) place.bits())
                            : null;
            case LOAD -> field(inst);
            case PHI -> induction(inst);
            default -> null;
        };
    }

    private Polynomial query(Inst inst) {
        return switch (inst.op()) {
            case GLOBAL_ID -> along(inst, Kind.GLOBAL_ID, 0);
            case GROUP_ID -> along(inst, Kind.GROUP_ID, 0);
            case LOCAL_ID -> along(inst, Kind.LOCAL_ID, 0);
            case GLOBAL_OFFSET -> along(inst, Kind.GLOBAL_OFFSET, 0);
            case GLOBAL_SIZE -> along(inst, Kind.GLOBAL_SIZE, 1);
            case NUM_GROUPS -> along(inst, Kind.NUM_GROUPS, 1);
            case LOCAL_SIZE, ENQUEUED_LOCAL_SIZE -> along(inst, Kind.LOCAL_SIZE, 1);
            case SUB_GROUP_ID, SUB_GROUP_LOCAL_ID -> symbol(Kind.WITHIN_GROUP, inst);
            default -> symbol(Kind.UNIFORM, inst);
        };
    }

    private Polynomial along(Inst query, Kind kind, int beyond) {
        int dimension = (int) ((Constant.Scalar) query.operand(0)).bits();
        return dimension < dimensions
                ? Polynomial.of(new Symbol(kind, dimension))
                : Polynomial.of(beyond);
    }

    /** The forms that optimisers give to products, sums, differences and casts. */
    private static @Nullable Polynomial bitwise(Op op, Polynomial value, long constant) {
        Polynomial other = Polynomial.of(constant);
        return switch (op) {
            case SHL -> value.times(Polynomial.of(1L << constant));
            case ASHR, LSHR -> value.dividedBy(1L << constant);
            case AND -> constant == 0xFFFF_FFFFL ? value : null;
            case XOR -> constant == -1 ? other.minus(value) : null;
            default ->
                    value.dividedBy(2 * Long.highestOneBit(constant)) == null
                            ? null
                            : value.plus(other);
        };
    }

    /** A load from a struct that is passed by value. */
    private @Nullable Polynomial field(Inst load) {
        Address address = Address.of(load.operand(0));
        if (!(address.base() instanceof Param param)) return null;
        boolean isField = address.isInBounds(Math.ceilDiv(load.type().bits(), Byte.SIZE));
        return isField ? argument(param, (int) address.offset(), load.type()) : null;
    }

    /** A variable that a loop moves by the same step each time. */
    private @Nullable Polynomial induction(Inst phi) {
        Loop loop = loops.of(phi.parent());
        Induction variable = loop == null ? null : Induction.of(phi, loop);
        if (loop == null || variable == null) return null;
        Polynomial start = of(variable.start());
        Polynomial distance = of(variable.step()).times(Polynomial.of(counter(loop)));
        return variable.next().op() == Op.SUB ? start.minus(distance) : start.plus(distance);
    }

    /** A symbol that varies as much as the operands do. */
    private Polynomial opaque(Inst inst) {
        Kind most = Kind.UNIFORM;
        for (Value operand : inst.operands()) {
            for (Symbol symbol : of(operand).symbols()) {
                if (symbol.kind().compareTo(most) > 0) most = symbol.kind();
            }
        }
        Kind kind =
                switch (most) {
                    case LOCAL_ID, WITHIN_GROUP -> Kind.WITHIN_GROUP;
                    case GROUP_ID, GLOBAL_ID, COMPUTED -> Kind.COMPUTED;
                    case LOADED -> Kind.LOADED;
                    default -> Kind.UNIFORM;
                };
        boolean isLoaded =
                switch (inst.op()) {
                    case LOAD -> kind != Kind.UNIFORM || !isArgument(inst.operand(0));
                    case CALL -> inst.hasEffects() || readsImage(inst);
                    default -> inst.hasEffects();
                };
        return symbol(isLoaded ? Kind.LOADED : kind, inst);
    }

    private static boolean readsImage(Inst call) {
        return call.operandCount() > 1 && call.operand(0).type() instanceof Type.Image;
    }

    private boolean isArgument(Value pointer) {
        return origins.of(pointer) instanceof Param;
    }

    private static Polynomial symbol(Kind kind, Inst inst) {
        return Polynomial.of(new Symbol(kind, inst.id()));
    }
}
