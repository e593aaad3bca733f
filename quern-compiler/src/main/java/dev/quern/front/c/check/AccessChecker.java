package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Designator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Op;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Checks lvalue expressions: subscripts, members, swizzles, {@code *} and {@code &}. */
final class AccessChecker {
    private final Checker checker;
    private final Folder fold;

    AccessChecker(Checker checker, Folder fold) {
        this.checker = checker;
        this.fold = fold;
    }

    Expr index(Expression.Index syntax) {
        Expr left = checker.expressions.check(syntax.base());
        Expr right = checker.expressions.check(syntax.index());
        Span span = syntax.span();
        Expr base = left.type().isInteger() && !(right.type() instanceof VectorType) ? right : left;
        Expr index = checker.expressions.read(base == left ? right : left);
        if (base.isError() || index.isError()) return new Expr.Invalid(span);
        CType type = base.type();
        if (!(type instanceof ArrayType
                || type instanceof PointerType
                || type instanceof VectorType)) {
            return checker.error(span, "cannot subscript a value of type '" + left.type() + "'");
        }
        if (!index.type().isInteger())
            return checker.error(
                    index.span(), "a subscript must be an integer, not '" + index.type() + "'");
        if (type instanceof VectorType vector) return lane(base, vector, index, span);
        if (type instanceof ArrayType array && base instanceof Place place) {
            int alignment =
                    Math.min(
                            checker.model.alignOf(place.qualType()),
                            checker.model.alignOf(array.element()));
            QualType element = place.qualType().withType(array.element()).aligned(alignment);
            return new Place.Part(place, byteOffset(index, array.element(), span), element, span);
        }
        return dereference(advance(checker.expressions.read(base), index, false, span), span);
    }

    /** Moves a pointer by a number of elements. */
    Expr advance(Expr pointer, Expr count, boolean backwards, Span span) {
        CType target = ((PointerType) pointer.type()).target();
        if (!hasStride(target, span)) return new Expr.Invalid(span);
        Expr offset = byteOffset(count, target, span);
        if (backwards) offset = fold.binary(Op.SUB, Folder.zero(offset.type(), span), offset, span);
        return Folder.isZero(offset)
                ? pointer
                : new Expr.Binary(Op.PTRADD, pointer, offset, false, pointer.type(), span);
    }

    /** Whether a pointer to this type can be moved; if not, says why. */
    boolean hasStride(CType target, Span span) {
        if (target.isComplete() || target.isVoid()) return true;
        checker.error(
                span, "cannot do arithmetic on a pointer to the incomplete type '" + target + "'");
        return false;
    }

    private Expr byteOffset(Expr count, CType element, Span span) {
        Expr wide = checker.conversions.numeric(count, checker.model.ptrdiffType(), span);
        long stride = checker.model.sizeOf(element);
        if (stride > 1 && wide instanceof Expr.Literal literal && wide.type() == ScalarType.LONG) {
            // An offset that wrapped could land inside the object again, and escape its check.
            long most = Long.MAX_VALUE / stride;
            wide = Folder.integer(Math.clamp(literal.integer(), -most, most), wide.type(), span);
        }
        return stride == 1 ? wide : fold.binary(Op.MUL, wide, stride, span);
    }

    private Expr lane(Expr vector, VectorType type, Expr index, Span span) {
        if (index instanceof Expr.Literal literal) {
            if (literal.integer() >= 0 && literal.integer() < type.lanes())
                return lanes(vector, type, List.of((int) literal.integer()), span);
            checker.warnIfRun(
                    Warning.COMPONENT_BOUNDS,
                    index.span(),
                    "'" + type + "' has no component " + literal.integer());
        }
        boolean isWide = checker.model.sizeOf(index.type()) == Long.BYTES;
        Expr lane =
                checker.conversions.numeric(index, isWide ? ScalarType.LONG : ScalarType.INT, span);
        if (!(vector instanceof Place place))
            return new Expr.Extract(vector, lane, type.element(), span);
        QualType result = place.qualType().withType(type.element()).aligned(0);
        if (!(place instanceof Place.Lanes outer)) return new Place.Lane(place, lane, result, span);
        var numbers = new ArrayList<Expr>();
        for (int pick : outer.lanes())
            numbers.add(Folder.integer(pick < 0 ? 3 : pick, ScalarType.INT, span));
        Expr picks = fold.compose(numbers, new VectorType(ScalarType.INT, numbers.size()), span);
        return new Place.Lane(
                outer.base(), new Expr.Extract(picks, lane, ScalarType.INT, span), result, span);
    }

    private Expr lanes(Expr vector, VectorType type, List<Integer> picks, Span span) {
        if (!(vector instanceof Place place)) return fold.swizzle(vector, picks, span);
        QualType result =
                place.qualType().withType(type.element().withLanes(picks.size())).aligned(0);
        if (!(place instanceof Place.Lanes outer))
            return new Place.Lanes(place, picks, result, span);
        var combined = new ArrayList<Integer>(picks.size());
        for (int pick : picks) combined.add(pick < 0 ? -1 : outer.lanes().get(pick));
        return new Place.Lanes(outer.base(), combined, result, span);
    }

    Expr member(Expression.Member syntax) {
        Span span = syntax.span();
        Expr base = checker.expressions.check(syntax.base());
        if (syntax.arrow() && !base.isError()) {
            if (!(base.type() instanceof PointerType || base.type() instanceof ArrayType)) {
                return checker.error(
                        Diagnostic.error(span, "'->' needs a pointer, not '" + base.type() + "'")
                                .help("did you mean '.'?"));
            }
            base = dereference(checker.expressions.read(base), span);
        }
        if (base.type() instanceof VectorType vector) {
            List<Integer> picks = Swizzles.parse(syntax.name(), vector, span, checker.diagnostics);
            return picks == null ? new Expr.Invalid(span) : lanes(base, vector, picks, span);
        }
        return member(base, syntax.name(), span);
    }

    private Expr member(Expr base, String name, Span span) {
        if (base.isError()) return new Expr.Invalid(span);
        if (!(base.type() instanceof StructType struct)) {
            Diagnostic error = Diagnostic.error(span, "'" + base.type() + "' has no members");
            return checker.error(
                    base.type() instanceof PointerType ? error.help("did you mean '->'?") : error);
        }
        int index = indexOf(struct, name, span);
        if (index < 0) return new Expr.Invalid(span);
        StructType.Field field = struct.fields().get(index);
        Place whole = base instanceof Place place ? place : materialize(base);
        QualType outer = whole.qualType();
        int alignment = Math.min(checker.model.alignOf(outer), checker.model.alignOf(field.type()));
        QualType type = field.type().plus(outer.qualifiers()).in(outer.space()).aligned(alignment);
        var part =
                new Place.Part(
                        whole,
                        Folder.integer(field.offset(), checker.model.ptrdiffType(), span),
                        type,
                        span);
        return field.name().isEmpty() ? member(part, name, span) : part;
    }

    /** As {@link StructType#indexOf}, with a report if there is no such member. */
    int indexOf(StructType struct, String name, Span span) {
        int index = struct.indexOf(name);
        if (!struct.isComplete()) {
            checker.error(span, "'" + struct + "' is not defined, so it has no members");
        } else if (index < 0 && checker.unknown.isNew(name)) {
            checker.error(
                    Diagnostic.error(span, "'" + struct + "' has no member '" + name + "'")
                            .suggest(name, struct.memberNames()));
        }
        return index;
    }

    /** Puts a value in a read-only temporary. */
    Place materialize(Expr value) {
        var variable =
                new Variable(
                        "temporary",
                        new QualType(value.type(), QualType.CONST, AddressSpace.PRIVATE, 0),
                        value.span());
        return new Place.Temporary(variable, Initializer.of(value, checker.model), value.span());
    }

    Expr dereference(Expr pointer, Span span) {
        if (pointer.type() instanceof PointerType type)
            return new Place.Pointee(pointer, type.pointee(), span);
        return pointer.isError()
                ? pointer
                : checker.error(span, "'*' needs a pointer, not '" + pointer.type() + "'");
    }

    Expr addressOf(Expr operand, Span span) {
        if (operand.isError()) return operand;
        if (operand.type() instanceof BlockType)
            return checker.error(span, "cannot take the address of a block");
        if (!(operand instanceof Place place))
            return checker.error(span, "cannot take the address of a temporary value");
        if (place instanceof Place.Lanes || place instanceof Place.Lane)
            return checker.error(span, "cannot take the address of a vector's component");
        if (place.type().isResource()) {
            return checker.error(span, "cannot take the address of a '" + place.type() + "'");
        }
        return addressOf(place, place.type(), span);
    }

    /** The address of a place, as a pointer to the given type. */
    Expr addressOf(Place place, CType target, Span span) {
        markMayChange(place);
        return new Expr.AddressOf(place, new PointerType(place.qualType().withType(target)), span);
    }

    private static void markMayChange(Place place) {
        Variable root = place.root();
        if (root != null) root.markMayChange();
    }

    /** The place that an expression assigns to, or null after a report. */
    @Nullable Place writable(Expr target, Span span) {
        if (target.isError()) return null;
        if (!(target instanceof Place place)) {
            String what = target.type() instanceof BlockType ? "a block" : "a temporary value";
            checker.error(span, "cannot assign to " + what);
            return null;
        }
        Diagnostic obstacle = obstacleToWriting(place, span);
        if (obstacle != null) checker.diagnostics.add(obstacle);
        checker.valueWarnings.accessed(place);
        markMayChange(place);
        return obstacle == null && checker.allowsAccessTo(place, span) ? place : null;
    }

    private @Nullable Diagnostic obstacleToWriting(Place place, Span span) {
        CType type = place.type();
        if (place.qualType().space() == AddressSpace.CONSTANT) {
            Diagnostic error = Diagnostic.error(span, "cannot assign to constant memory");
            return place.root() == null
                    ? error.help("use a global pointer for a buffer that the kernel writes")
                    : error;
        }
        if (place.qualType().isConst()
                || (type instanceof StructType struct && struct.hasConstMember())) {
            Variable root = place.root();
            if (root == null)
                return Diagnostic.error(
                        span, "cannot assign to an object of type '" + place.qualType() + "'");
            if (checker.blocks().isCopy(root))
                return Diagnostic.error(
                                span, "a block cannot assign to the captured '" + root.name() + "'")
                        .help("capture a pointer to it instead");
            return Diagnostic.error(span, "cannot assign to the read-only '" + root.name() + "'")
                    .note(root.span(), "declared here");
        }
        if (type instanceof ArrayType
                || type.isResource()
                || type instanceof AtomicType
                || !type.isComplete()) {
            return Diagnostic.error(span, "cannot assign to an object of type '" + type + "'");
        }
        if (place instanceof Place.Lanes lanes
                && new HashSet<>(lanes.lanes()).size() < lanes.lanes().size()) {
            return Diagnostic.error(span, "cannot assign to the same component twice");
        }
        return null;
    }

    /** Takes {@code offsetof} as the address of the member in an object at address zero. */
    Expr offsetOf(Expression.OffsetOf syntax) {
        Span span = syntax.span();
        CType type = checker.types.resolve(syntax.type()).type();
        if (type.isError()) return new Expr.Invalid(span);
        long offset = 0;
        for (Designator step : syntax.path()) {
            if (step instanceof Designator.Member member) {
                Expr origin =
                        dereference(
                                Folder.zero(PointerType.to(type, AddressSpace.PRIVATE), span),
                                span);
                if (!(member(origin, member.name(), member.span()) instanceof Place part))
                    return new Expr.Invalid(span);
                offset += Objects.requireNonNull(StaticAddress.of(part)).offset();
                type = part.type();
            } else if (type instanceof ArrayType array) {
                Expr.Literal index =
                        checker.expressions.integerConstant(
                                ((Designator.Index) step).first(), "an index in offsetof");
                if (index == null) return new Expr.Invalid(span);
                type = array.element();
                offset += index.integer() * checker.model.sizeOf(type);
            } else {
                return checker.error(
                        step.span(), "cannot subscript a value of type '" + type + "'");
            }
        }
        return Folder.integer(offset, checker.model.sizeType(), span);
    }
}
