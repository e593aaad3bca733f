package dev.quern.front.c.check;

import dev.quern.builtin.family.ClangAtomic;
import dev.quern.builtin.family.ClangForm;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Stmt;
import dev.quern.ir.Op;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Checks a call of one of clang's builtins: dispatches by kind, and handles hints and vectors
 * itself.
 */
final class ClangCalls {

    private final Invocation call;
    private final Checker checker;
    private final Span span;

    ClangCalls(Invocation call) {
        this.call = call;
        checker = call.checker();
        span = call.span();
    }

    /** The checked call, or null if the name is not clang's. */
    @Nullable Expr check() {
        ClangForm form = ClangForm.named(call.text());
        if (form != null) {
            boolean fits = call.takes(form.fewestArguments(), form.mostArguments());
            return fits ? check(form) : call.invalid();
        }
        ClangAtomic atomic = ClangAtomic.named(call.text());
        if (atomic != null) return new ClangAtomics(call, atomic).check();
        if (!checker.builtins.hasFromClang(call.text())) return null;
        List<Expr> values = call.values();
        return values == null ? call.invalid() : ClangFunctions.call(call, values);
    }

    private Expr check(ClangForm form) {
        return switch (form) {
            case KEYWORD -> throw new IllegalArgumentException(call.text() + " is the parser's");
            case INFINITY -> new ClangConstants(call).infinity();
            case NAN -> new ClangConstants(call).notANumber();
            case SOURCE_PLACE -> new ClangConstants(call).sourcePlace();
            case CONSTANT_P -> new ClangConstants(call).isConstant();
            case CLASSIFY_TYPE -> new ClangConstants(call).typeClass();
            case OBJECT_SIZE -> new ClangConstants(call).objectSize();
            case STRING_LENGTH -> new ClangConstants(call).stringLength();
            // To nearest, as C numbers the modes.
            case ROUNDING_MODE -> Folder.integer(1, ScalarType.INT, span);
            case CHOOSE_EXPR -> choose();
            case ANY_VALUE -> anyValue();
            case EXPECT, EXPECT_WITH_PROBABILITY, UNPREDICTABLE -> expect();
            case ASSUME -> ignoring(doing(Stmt.NOTHING));
            case UNREACHABLE -> doing(new Stmt.Unreachable());
            case ALLOW_RUNTIME_CHECK -> ignoring(Folder.truth(true, span));
            case PREFETCH, ASSUME_SEPARATE_STORAGE -> Conversions.discard(pointer(), span);
            case ASSUME_ALIGNED -> checker.conversions.toVoidPointer(pointer());
            case LAUNDER -> pointer();
            case ANNOTATION -> first();
            case ARITHMETIC_FENCE -> arithmeticFence();
            case TRAP, VERBOSE_TRAP -> ignoring(doing(new Stmt.Trap(span)));
            case SHUFFLE_VECTOR -> shuffle();
            case OVERFLOW -> new ClangIntegers(call).overflow();
            case ALIGN -> new ClangIntegers(call).align();
            case ADDRESS_OF ->
                    checker.accesses.addressOf(
                            checker.expressions.check(call.arguments().getFirst()), span);
            case NONTEMPORAL_LOAD -> new ClangAccesses(call).load();
            case NONTEMPORAL_STORE -> new ClangAccesses(call).store();
            case LOAD_HALF -> new ClangAccesses(call).loadHalf();
            case STORE_HALF -> new ClangAccesses(call).storeHalf();
            case WRITE_BYTES -> new ClangAccesses(call).writeBytes();
            case PRINTF ->
                    checker.calls.call(
                            new Expression.Name("printf", span), List.of(), call.arguments());
        };
    }

    private Expr doing(Stmt statement) {
        return new Expr.Sequence(statement, null, SpecialType.VOID, span);
    }

    /**
     * Checks the arguments without evaluating them. Assumptions are dropped in this way, since a
     * false one must not remove a bounds check.
     */
    private Expr ignoring(Expr result) {
        for (int i = 0; i < call.arguments().size(); i++) call.unevaluated(i);
        return result;
    }

    /** The first argument. The others are hints, which only run for their effects. */
    private Expr first() {
        List<Expr> values = call.values();
        if (values == null) return call.invalid();
        var steps = new SequenceBuilder(checker, span);
        for (Expr hint : values.subList(1, values.size())) steps.run(hint);
        return steps.giving(values.getFirst());
    }

    private Expr pointer() {
        Expr value = first();
        return value.type() instanceof PointerType ? value : call.needs("a pointer", value);
    }

    /** The result is a {@code long}, but is kept narrow where that type may be missing. */
    private Expr expect() {
        Expr value = first();
        boolean isWide = checker.model.sizeOf(value.type()) == Long.BYTES;
        return call.convert(value, isWide ? ScalarType.LONG : checker.model.ptrdiffType());
    }

    private Expr choose() {
        Expr.Literal condition = call.constant(0, "the condition of");
        if (condition == null) return call.invalid();
        return checker.expressions.check(call.arguments().get(condition.integer() != 0 ? 1 : 2));
    }

    private Expr anyValue() {
        Expr model = call.unevaluated(0);
        if (model.type().scalar() == null) return call.needs("a number or a vector", model);
        return Folder.zero(model.type(), span);
    }

    private Expr arithmeticFence() {
        Expr value = call.value(0);
        ScalarType element = value.type().scalar();
        if (element == null || !element.isFloating()) return call.needs("a floating type", value);
        var steps = new SequenceBuilder(checker, span);
        return steps.giving(steps.hide(value));
    }

    private Expr shuffle() {
        String usage =
                "takes two vectors of one type, then 2, 3, 4, 8 or 16 of their lanes' numbers";
        Expr first = call.value(0);
        Expr second = call.value(1);
        if (first.isError() || second.isError()) return call.invalid();
        int count = call.arguments().size() - 2;
        if (!(first.type() instanceof VectorType type)) return call.error(usage);
        if (count == 0
                && second.type().lanes() == type.lanes()
                && Conversions.element(second.type()).isInteger()) return shuffle(first, second);
        if (!VectorType.isValidLength(count) || !type.equals(second.type()))
            return call.error(usage);
        var lanes = new ArrayList<Integer>();
        for (int i = 0; i < count; i++) {
            Expr.Literal lane = call.constant(2 + i, "a lane's number for");
            if (lane == null) return call.invalid();
            if (lane.integer() < -1 || lane.integer() >= 2L * type.lanes())
                return call.error(usage);
            lanes.add((int) lane.integer());
        }
        var result = new VectorType(type.element(), count);
        if (!(first instanceof Expr.Literal && second instanceof Expr.Literal))
            return new Expr.Swizzle(first, second, lanes, result, span);
        var parts = new ArrayList<Expr>();
        for (int lane : lanes)
            parts.add(
                    checker.fold.swizzle(
                            lane < type.lanes() ? first : second,
                            List.of(lane % type.lanes()),
                            span));
        return checker.fold.compose(parts, result, span);
    }

    /** The form whose second vector holds the lanes' numbers, of which only the low bits count. */
    private Expr shuffle(Expr vector, Expr numbers) {
        var type = (VectorType) vector.type();
        var steps = new SequenceBuilder(checker, span);
        Expr source = steps.keep(vector);
        Expr wide =
                checker.conversions.numeric(numbers, ScalarType.INT.withLanes(type.lanes()), span);
        Expr picks = steps.keep(checker.fold.binary(Op.AND, wide, type.storedLanes() - 1, span));
        var lanes = new ArrayList<Expr>();
        for (int i = 0; i < type.lanes(); i++) {
            Expr pick = checker.fold.swizzle(picks, List.of(i), span);
            lanes.add(new Expr.Extract(source, pick, type.element(), span));
        }
        return steps.giving(checker.fold.compose(lanes, type, span));
    }
}
