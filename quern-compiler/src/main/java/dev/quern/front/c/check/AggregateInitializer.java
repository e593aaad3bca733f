package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.front.c.syntax.Designator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Initializer.Entry;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Diagnostic;
import dev.quern.source.Limits;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Flattens the initialiser of an array, struct or union, with its designators and elided braces.
 */
final class AggregateInitializer {
    /** A longer string is copied as one value, not as one for each byte. */
    private static final int MAX_SPELLED_STRING = 1024;

    /** A position in one aggregate. A stack of them is C's "current object". */
    private final class Cursor {
        final CType type;
        final long offset;
        long index;

        Cursor(CType type, long offset) {
            this.type = type;
            this.offset = offset;
        }

        long count() {
            if (type instanceof ArrayType array)
                return array.isComplete() ? array.length() : Long.MAX_VALUE;
            return ((StructType) type).fields().size();
        }

        boolean isUnion() {
            return type instanceof StructType struct && struct.isUnion();
        }

        void advance() {
            index = isUnion() ? count() : index + 1;
        }

        CType partType() {
            return type instanceof ArrayType array ? array.element() : field().type().type();
        }

        long partOffset() {
            return offset
                    + (type instanceof ArrayType array
                            ? index * checker.model.sizeOf(array.element())
                            : field().offset());
        }

        private StructType.Field field() {
            return ((StructType) type).fields().get((int) index);
        }
    }

    /**
     * A range designator: the value at its last index is also wanted at {@code count} earlier ones.
     */
    private record Repeat(long count, long stride, Span span) {}

    private record UnionAt(CType type, long offset) {}

    private final Checker checker;
    private final Variable variable;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<UnionAt, Long> chosenMembers = new HashMap<>();

    /** The end of the highest value so far. Bytes from here on are still zero. */
    private long written;

    AggregateInitializer(Checker checker, Variable variable) {
        this.checker = checker;
        this.variable = variable;
    }

    Initializer result() {
        return new Initializer(entries);
    }

    /**
     * Initialises a whole aggregate, and returns how many elements were given if it is an array.
     */
    long fill(CType type, long offset, Expression syntax) {
        if (offset < written) put(offset, type, null);
        Expression.StringLiteral string = stringFor(type, syntax);
        if (string != null) return fillString((ArrayType) type, offset, string);
        if (syntax instanceof Expression.Braces braces)
            return fillBraces(new Cursor(type, offset), braces);
        Expr value = checker.expressions.check(syntax);
        if (value instanceof Place.Temporary literal
                && TypeResolver.compatible(type, value.type())) {
            splice(literal, offset);
            return value.type() instanceof ArrayType array ? array.length() : 1;
        }
        if (type instanceof StructType) {
            store(checker.expressions.read(value), type, offset);
        } else if (!value.isError()) {
            checker.error(syntax.span(), "an array's initialiser must be a braced list");
        }
        return 1;
    }

    private static Expression.@Nullable StringLiteral stringFor(CType type, Expression syntax) {
        if (!(type instanceof ArrayType array)
                || (array.element() != ScalarType.CHAR && array.element() != ScalarType.UCHAR))
            return null;
        Expression inner = syntax;
        if (syntax instanceof Expression.Braces braces
                && braces.items().size() == 1
                && braces.items().getFirst().designators().isEmpty()) {
            inner = braces.items().getFirst().value();
        }
        return ExpressionChecker.withoutParentheses(inner)
                        instanceof Expression.StringLiteral string
                ? string
                : null;
    }

    private long fillString(ArrayType type, long offset, Expression.StringLiteral string) {
        byte[] bytes = checker.literals.bytes(string);
        long room = type.isComplete() ? type.length() : bytes.length;
        if (bytes.length > room)
            checker.diagnostics.warning(
                    Warning.EXCESS_INITIALIZERS,
                    string.span(),
                    "this string is too long for '" + type + "'");
        int used = (int) Math.min(room, bytes.length);
        if (used > MAX_SPELLED_STRING) {
            Place text = Literals.string(bytes, string.span());
            Expr start = Folder.zero(checker.model.ptrdiffType(), text.span());
            QualType part = text.qualType().withType(new ArrayType(ScalarType.CHAR, used));
            put(offset, part.type(), new Expr.Load(new Place.Part(text, start, part, text.span())));
        } else {
            for (int i = 0; i < used; i++)
                put(
                        offset + i,
                        type.element(),
                        Folder.integer(bytes[i], type.element(), string.span()));
        }
        return bytes.length + 1L;
    }

    private long fillBraces(Cursor root, Expression.Braces braces) {
        var path = new ArrayList<Cursor>(List.of(root));
        long length = 0;
        for (Expression.Item item : braces.items()) {
            var repeats = new ArrayList<Repeat>();
            boolean found =
                    item.designators().isEmpty()
                            ? moveOn(path, item.value().span())
                            : designate(path, item.designators(), repeats);
            if (!found && !item.designators().isEmpty()) break;
            if (!found) continue;
            if (root.type instanceof ArrayType array
                    && !checker.types.fits(array.element(), root.index + 1, item.value().span()))
                break;
            length = Math.max(length, root.index + 1);
            int firstEntry = entries.size();
            if (!place(path, item.value(), !repeats.isEmpty())) break;
            for (Repeat repeat : repeats) repeat(firstEntry, repeat);
            path.getLast().advance();
        }
        return length;
    }

    /** Leaves the aggregates that are full. Returns false if all are. */
    private boolean moveOn(List<Cursor> path, Span span) {
        while (path.size() > 1 && path.getLast().index >= path.getLast().count()) {
            path.removeLast();
            path.getLast().advance();
        }
        Cursor cursor = path.getLast();
        if (cursor.index < cursor.count()) return true;
        if (cursor.index++ == cursor.count())
            checker.diagnostics.warning(
                    Warning.EXCESS_INITIALIZERS, span, "too many values for '" + cursor.type + "'");
        return false;
    }

    private boolean designate(
            List<Cursor> path, List<Designator> designators, List<Repeat> repeats) {
        path.subList(1, path.size()).clear();
        for (int i = 0; i < designators.size(); i++) {
            Designator designator = designators.get(i);
            CType type = i == 0 ? path.getLast().type : path.getLast().partType();
            boolean isMember = designator instanceof Designator.Member;
            if (isMember ? !(type instanceof StructType) : !(type instanceof ArrayType)) {
                if (!type.isError())
                    checker.error(
                            designator.span(),
                            "'%s' has no %s to designate"
                                    .formatted(type, isMember ? "members" : "elements"));
                return false;
            }
            if (i > 0 && !enter(path, designator.span())) return false;
            boolean found =
                    designator instanceof Designator.Member member
                            ? findMember(path, member)
                            : findIndex(path.getLast(), (Designator.Index) designator, repeats);
            if (!found) return false;
        }
        return true;
    }

    private boolean findMember(List<Cursor> path, Designator.Member member) {
        Cursor cursor = path.getLast();
        cursor.index =
                checker.accesses.indexOf((StructType) cursor.type, member.name(), member.span());
        if (cursor.index < 0) return false;
        return !cursor.field().name().isEmpty()
                || (enter(path, member.span()) && findMember(path, member));
    }

    private boolean findIndex(Cursor cursor, Designator.Index designator, List<Repeat> repeats) {
        Expr.Literal first =
                checker.expressions.integerConstant(
                        designator.first(), "an index in an initialiser");
        Expression end = designator.last();
        Expr.Literal last =
                end == null
                        ? first
                        : checker.expressions.integerConstant(end, "an index in an initialiser");
        if (first == null || last == null) return false;
        if (first.integer() < 0
                || last.integer() < first.integer()
                || last.integer() >= cursor.count()) {
            checker.error(designator.span(), "this designator is outside '" + cursor.type + "'");
            return false;
        }
        cursor.index = last.integer();
        if (end != null)
            repeats.add(
                    new Repeat(
                            last.integer() - first.integer(),
                            checker.model.sizeOf(cursor.partType()),
                            designator.span()));
        return true;
    }

    /** Steps into the aggregate at the current position. */
    private boolean enter(List<Cursor> path, Span span) {
        Cursor outer = path.getLast();
        if (!isInitializable(outer, span)) return false;
        path.add(new Cursor(outer.partType(), outer.partOffset()));
        return true;
    }

    /** Checks the current position, and wipes a union that is changing its member. */
    private boolean isInitializable(Cursor cursor, Span span) {
        if (cursor.isUnion()) {
            Long earlier = chosenMembers.put(new UnionAt(cursor.type, cursor.offset), cursor.index);
            if (earlier != null && earlier != cursor.index) put(cursor.offset, cursor.type, null);
        }
        if (cursor.partType().isComplete()) return true;
        if (cursor.type == variable.type().type() && variable.space() != AddressSpace.PRIVATE)
            return true;
        checker.error(
                span,
                "only the outermost struct of a constant or global variable can have its flexible array filled");
        return false;
    }

    /** Puts a value at the current position or, if braces were elided, at its first scalar. */
    private boolean place(List<Cursor> path, Expression syntax, boolean repeated) {
        Expr value = null;
        while (isInitializable(path.getLast(), syntax.span())) {
            CType type = path.getLast().partType();
            long offset = path.getLast().partOffset();
            if (syntax instanceof Expression.Braces || stringFor(type, syntax) != null) {
                if (repeated) written = Math.max(written, offset + 1);
                placeWhole(type, offset, syntax);
                return true;
            }
            if (value == null) value = checker.expressions.value(syntax);
            if (!type.isAggregate() || value.type().equals(type) || value.isError()) {
                store(value, type, offset);
                return true;
            }
            path.add(new Cursor(type, offset));
            if (path.getLast().count() == 0) {
                checker.error(syntax.span(), "the empty '" + type + "' needs braces of its own");
                break;
            }
        }
        return false;
    }

    private void placeWhole(CType type, long offset, Expression syntax) {
        if (type.isAggregate()) {
            fill(type, offset, syntax);
        } else {
            put(offset, type, checker.initializers.single(syntax, type));
        }
    }

    private void store(Expr value, CType type, long offset) {
        if (value instanceof Expr.Load load
                && load.place() instanceof Place.Temporary literal
                && type.equals(value.type())) {
            put(offset, type, null);
            splice(literal, offset);
        } else {
            put(offset, type, checker.initializers.convert(value, type));
        }
    }

    /** Splices in a compound literal's values, so that constant ones stay constant. */
    private void splice(Place.Temporary literal, long offset) {
        for (Entry entry : literal.initializer().entries())
            add(new Entry(offset + entry.offset(), entry.size(), entry.value()));
    }

    private void repeat(int firstEntry, Repeat repeat) {
        List<Entry> model = List.copyOf(entries.subList(firstEntry, entries.size()));
        if (model.isEmpty()) return;
        checker.repeatedValues += repeat.count() * model.size();
        if (checker.repeatedValues > Limits.REPEATED_VALUES)
            throw checker.diagnostics.fatal(
                    Diagnostic.error(
                            repeat.span(),
                            "ranges in initialisers stand for more than "
                                    + Limits.REPEATED_VALUES
                                    + " values"));
        for (Entry entry : model) {
            if (!isRepeatable(entry.value())) {
                checker.error(
                        repeat.span(), "the value for a range must be a constant or a variable");
                return;
            }
        }
        for (long i = 1; i <= repeat.count(); i++) {
            for (Entry entry : model)
                add(new Entry(entry.offset() - i * repeat.stride(), entry.size(), entry.value()));
        }
    }

    /** Whether evaluating a value many times is the same as evaluating it once. */
    private static boolean isRepeatable(@Nullable Expr value) {
        if (value == null || value.isError() || value instanceof Expr.Literal) return true;
        if (value instanceof Expr.Unary cast) return isRepeatable(cast.operand());
        if (value instanceof Expr.Load load) return StaticAddress.of(load.place()) != null;
        return value.type() instanceof PointerType && StaticAddress.heldBy(value) != null;
    }

    /** With no value, the object becomes zeros again. */
    private void put(long offset, CType type, @Nullable Expr value) {
        add(new Entry(offset, checker.model.sizeOf(type), value));
    }

    private void add(Entry entry) {
        entries.add(entry);
        written = Math.max(written, entry.offset() + entry.size());
    }
}
