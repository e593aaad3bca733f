package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.VectorType;
import dev.quern.eval.Arithmetic;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Expr.Literal;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.StaticData;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

/**
 * Makes the nodes of the typed tree, giving a literal wherever the operands are literals. It
 * computes with the IR's own arithmetic, so a folded value is the one a device would get.
 */
final class Folder {
    private final DataModel model;

    Folder(DataModel model) {
        this.model = model;
    }

    /** The literal with these bits in every lane. */
    static Literal integer(long value, CType type, Span span) {
        return new Literal(Constant.of(IrTypes.of(type), value), type, span);
    }

    static Literal real(double value, CType type, Span span) {
        return new Literal(Constant.real(IrTypes.of(type), value), type, span);
    }

    static Literal zero(CType type, Span span) {
        return new Literal(Constant.zero(IrTypes.of(type)), type, span);
    }

    static Literal truth(boolean value, Span span) {
        return new Literal(Constant.bool(value), ScalarType.BOOL, span);
    }

    static boolean isZero(Expr expression) {
        return expression instanceof Literal literal && Constant.matches(literal.value(), 0);
    }

    /** Writes the lanes of a number or a vector as little-endian bytes. */
    static void write(Constant value, byte[] bytes, int offset) {
        int size = value.type().element().storeSize(0);
        for (int i = 0; i < size * value.type().lanes(); i++)
            bytes[offset + i] =
                    (byte) (Constant.bitsOf(value, i / size) >>> (i % size * Byte.SIZE));
    }

    private static Literal literal(long[] lanes, CType type, Span span) {
        return new Literal(Constant.ofLanes(IrTypes.of(type), lanes), type, span);
    }

    private static long bits(Literal literal, int lane) {
        return Constant.bitsOf(literal.value(), lane);
    }

    private static int width(Literal literal) {
        int bits = literal.value().type().bits();
        return bits == 0 ? Long.SIZE : bits;
    }

    /** A cast that keeps the number of lanes. */
    Expr cast(Op op, Expr operand, CType type, Span span) {
        if (op == Op.PTRTOINT) {
            StaticAddress address = StaticAddress.heldBy(operand);
            if (address != null && address.base() == null)
                return integer(address.offset(), type, span);
        } else if (type instanceof PointerType) {
            if (isZero(operand)) return zero(type, span);
        } else if (operand instanceof Literal literal) {
            int bits = IrTypes.of(type).bits();
            long[] lanes = new long[type.lanes()];
            for (int i = 0; i < lanes.length; i++)
                lanes[i] = Arithmetic.cast(op, width(literal), bits, bits(literal, i));
            return literal(lanes, type, span);
        }
        return new Expr.Unary(op, operand, type, span);
    }

    /** The same bits as another number or vector with as many of them. */
    Expr bitcast(Expr operand, ScalarType element, int lanes, Span span) {
        CType type = element.withLanes(lanes);
        if (!(operand instanceof Literal literal) || operand.type().scalar() == null)
            return new Expr.Unary(Op.BITCAST, operand, type, span);
        byte[] bytes = new byte[element.bytes() * lanes];
        write(literal.value(), bytes, 0);
        return new Literal(Constant.read(IrTypes.of(type), bytes, 0), type, span);
    }

    Expr negateFloat(Expr operand, Span span) {
        if (operand instanceof Literal literal) return apply(Op.FNEG, literal, literal, span);
        return new Expr.Unary(Op.FNEG, operand, operand.type(), span);
    }

    /** Arithmetic on two operands of one type. */
    Expr binary(Op op, Expr left, Expr right, boolean contracts, Span span) {
        if (left instanceof Literal a && right instanceof Literal b && !dividesByZero(op, b)) {
            return apply(op, a, b, span);
        }
        return new Expr.Binary(op, left, right, contracts, left.type(), span);
    }

    Expr binary(Op op, Expr left, Expr right, Span span) {
        return binary(op, left, right, false, span);
    }

    Expr binary(Op op, Expr left, long right, Span span) {
        return binary(op, left, integer(right, left.type(), span), span);
    }

    static boolean dividesByZero(Op op, Expr divisor) {
        return (op == Op.SDIV || op == Op.UDIV || op == Op.SREM || op == Op.UREM)
                && isZero(divisor);
    }

    private static Literal apply(Op op, Literal left, Literal right, Span span) {
        long[] lanes = new long[left.type().lanes()];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = Arithmetic.apply(op, width(left), bits(left, i), bits(right, i), 0);
        }
        return literal(lanes, left.type(), span);
    }

    Expr compare(Comparison comparison, Expr left, Expr right, Span span) {
        CType type =
                left.type() instanceof VectorType vector
                        ? vector.element().toSigned().withLanes(vector.lanes())
                        : ScalarType.BOOL;
        if (!(left instanceof Literal a) || !(right instanceof Literal b))
            return new Expr.Compare(comparison, left, right, type, span);
        long[] lanes = new long[type.lanes()];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = Arithmetic.compare(comparison, width(a), bits(a, i), bits(b, i)) ? -1 : 0;
        }
        return literal(lanes, type, span);
    }

    Expr logical(boolean isAnd, Expr left, Expr right, Span span) {
        if (left instanceof Literal) return isZero(left) == isAnd ? left : right;
        return new Expr.Logical(isAnd, left, right, span);
    }

    Expr conditional(Expr condition, Expr then, Expr otherwise, Span span) {
        if (condition instanceof Literal) return isZero(condition) ? otherwise : then;
        return new Expr.Conditional(condition, then, otherwise, then.type(), span);
    }

    Expr select(Expr mask, Expr then, Expr otherwise, Span span) {
        if (!(mask instanceof Literal m
                && then instanceof Literal a
                && otherwise instanceof Literal b)) {
            return new Expr.Select(mask, then, otherwise, then.type(), span);
        }
        long[] lanes = new long[a.type().lanes()];
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = bits(Arithmetic.signed(width(m), bits(m, i)) < 0 ? a : b, i);
        }
        return literal(lanes, a.type(), span);
    }

    /** See {@link Expr.Compose}. */
    Expr compose(List<Expr> parts, VectorType type, Span span) {
        long[] lanes = new long[type.lanes()];
        int count = 0;
        for (Expr part : parts) {
            if (!(part instanceof Literal literal)) return new Expr.Compose(parts, type, span);
            for (int i = 0; i < part.type().lanes(); i++) lanes[count++] = bits(literal, i);
        }
        if (count == 1) Arrays.fill(lanes, lanes[0]);
        return literal(lanes, type, span);
    }

    Expr swizzle(Expr vector, List<Integer> picks, Span span) {
        CType type = ((VectorType) vector.type()).element().withLanes(picks.size());
        if (!(vector instanceof Literal literal))
            return new Expr.Swizzle(vector, null, picks, type, span);
        long[] lanes = new long[picks.size()];
        for (int i = 0; i < lanes.length; i++)
            lanes[i] = picks.get(i) < 0 ? 0 : bits(literal, picks.get(i));
        return literal(lanes, type, span);
    }

    /** Reads a place. A read-only variable with a constant initialiser gives a literal. */
    Expr load(Place place) {
        if (place instanceof Place.Temporary temporary) {
            Expr value = temporary.initializer().wholeValue(place.type());
            if (value != null) return value;
        } else if (place instanceof Place.Lanes lanes && isWholeVectorAtHand(lanes.base())) {
            return swizzle(load(lanes.base()), lanes.lanes(), place.span());
        } else if (place instanceof Place.Lane lane && isWholeVectorAtHand(lane.base())) {
            return new Expr.Extract(load(lane.base()), lane.index(), place.type(), place.span());
        }
        Expr known = place.qualType().isVolatile() ? null : knownContents(place);
        return known != null ? known : new Expr.Load(place);
    }

    private static boolean isWholeVectorAtHand(Place vector) {
        Variable root = vector.root();
        return vector.qualType().space() == AddressSpace.PRIVATE
                || (root != null && root.isReadOnly());
    }

    private @Nullable Expr knownContents(Place place) {
        Expr known = place instanceof Place.Named named ? named.variable().knownValue() : null;
        if (known != null)
            return known instanceof Literal literal
                    ? new Literal(literal.value(), literal.type(), place.span())
                    : known;
        StaticAddress address = place.type().scalar() == null ? null : StaticAddress.of(place);
        StaticData data = address == null ? null : constantData(address, place.type());
        if (address == null || data == null || !data.addresses().isEmpty()) return null;
        Constant value = Constant.read(IrTypes.of(place.type()), data.bytes(), address.offset());
        return new Literal(value, place.type(), place.span());
    }

    /** The data of the read-only variable that wholly contains an object, or null. */
    @Nullable StaticData constantData(StaticAddress address, CType type) {
        Variable variable = address.base();
        if (variable == null || !variable.isReadOnly()) return null;
        long room = model.sizeOf(variable.type().type()) - model.sizeOf(type);
        return address.offset() >= 0 && address.offset() <= room ? variable.data() : null;
    }
}
