package dev.quern.front.c.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Lowers expressions: to a value, to the memory that holds a struct, or to a branch. */
final class ExpressionLowering {
    /** The value of a void expression. */
    private static final Value NOTHING = Constant.undefined(Type.I1);

    /** The target of a compound assignment, and its old value once that has been loaded. */
    private static final class Pending {
        final MemoryLowering.Reference target;
        Value old = NOTHING;

        Pending(MemoryLowering.Reference target) {
            this.target = target;
        }
    }

    private final FunctionLowering function;
    private final Builder builder;
    private final MemoryLowering memory;
    private final List<Pending> updates = new ArrayList<>();

    ExpressionLowering(FunctionLowering function, Builder builder, MemoryLowering memory) {
        this.function = function;
        this.builder = builder;
        this.memory = memory;
    }

    /** Evaluates an expression of any type for its effects. */
    void discard(Expr expression) {
        if (expression.type().isAggregate()) {
            aggregate(expression);
        } else {
            value(expression);
        }
    }

    /** Evaluates an expression that is no struct. */
    Value value(Expr expression) {
        if (expression instanceof Expr.Literal literal) return literal.value();
        if (expression instanceof Expr.Load load) return memory.load(load.place());
        if (expression instanceof Expr.Binary binary) return binary(binary);
        if (expression instanceof Expr.Unary unary) return unary(unary);
        if (expression instanceof Expr.Assign assign) return assign(assign);
        if (expression instanceof Expr.Update update) return update(update);
        if (expression instanceof Expr.Current current) return current(current);
        if (expression instanceof Expr.Compare compare) return compare(compare);
        if (expression instanceof Expr.BuiltinCall call)
            return call(
                    function.program.function(call.callee()),
                    new ArrayList<>(),
                    call.arguments(),
                    call.span());
        if (expression instanceof Expr.Call call) return call(call, new ArrayList<>());
        if (expression instanceof Expr.AddressOf address) return memory.pointerTo(address.place());
        if (expression instanceof Expr.Swizzle swizzle) return swizzle(swizzle);
        if (expression instanceof Expr.Compose compose) return compose(compose);
        if (expression instanceof Expr.Logical logical) return logical(logical);
        if (expression instanceof Expr.Conditional conditional) return conditional(conditional);
        if (expression instanceof Expr.Select select) return select(select);
        if (expression instanceof Expr.Extract extract) return extract(extract);
        if (expression instanceof Expr.Sequence sequence) {
            function.lower(sequence.first());
            Expr result = sequence.result();
            return result == null ? NOTHING : value(result);
        }
        if (expression instanceof Expr.Closure) return NOTHING;
        throw new IllegalArgumentException("not a value at " + expression.span());
    }

    /**
     * Evaluates a struct or union. The memory may be the program's own, so it is to be read at
     * once.
     */
    StoredObject aggregate(Expr expression) {
        if (expression instanceof Expr.Load load) return memory.object(load.place());
        if (expression instanceof Expr.Sequence sequence) {
            function.lower(sequence.first());
            return aggregate(Objects.requireNonNull(sequence.result()));
        }
        if (expression instanceof Expr.Assign assign) {
            StoredObject source = aggregate(assign.value());
            StoredObject target = memory.object(assign.target());
            function.locate(assign.span());
            memory.copy(target, source);
            return target;
        }
        function.locate(expression.span());
        StoredObject result = memory.temporary(expression.type());
        if (expression instanceof Expr.Call call) {
            call(call, new ArrayList<>(List.of(result.address())));
        } else {
            chooseInto(result, (Expr.Conditional) expression);
        }
        return result;
    }

    private void chooseInto(StoredObject result, Expr.Conditional choice) {
        Block then = function.newBlock("then");
        Block otherwise = function.newBlock("else");
        Block end = function.newBlock("chosen");
        branch(choice.condition(), then, otherwise);
        builder.moveToEnd(then);
        memory.storeValue(result, choice.then());
        builder.jump(end);
        builder.moveToEnd(otherwise);
        memory.storeValue(result, choice.otherwise());
        builder.jump(end);
        builder.moveToEnd(end);
    }

    /** Ends the current block with a branch on a {@code bool}. */
    void branch(Expr condition, Block then, Block otherwise) {
        if (condition instanceof Expr.Logical logical) {
            Block rest = function.newBlock(logical.isAnd() ? "and" : "or");
            branch(
                    logical.left(),
                    logical.isAnd() ? rest : then,
                    logical.isAnd() ? otherwise : rest);
            builder.moveToEnd(rest);
            branch(logical.right(), then, otherwise);
        } else if (condition instanceof Expr.Binary not && not.op() == Op.XOR) {
            // The only arithmetic on bool is negation.
            branch(not.left(), otherwise, then);
        } else {
            Value value = value(condition);
            function.locate(condition.span());
            if (value instanceof Constant.Scalar known) {
                builder.jump(known.bits() != 0 ? then : otherwise);
            } else {
                builder.branch(value, then, otherwise);
            }
        }
    }

    private Value logical(Expr.Logical logical) {
        Block rest = function.newBlock(logical.isAnd() ? "and" : "or");
        Block decided = function.newBlock("decided");
        Block end = function.newBlock("logic.end");
        branch(logical.left(), logical.isAnd() ? rest : decided, logical.isAnd() ? decided : rest);
        builder.moveToEnd(decided);
        builder.jump(end);
        builder.moveToEnd(rest);
        Value right = value(logical.right());
        function.locate(logical.span());
        Inst phi = Builder.phi(end, right.type());
        phi.setLocation(builder.location());
        phi.add(Constant.bool(!logical.isAnd()), decided);
        phi.add(right, builder.block());
        builder.jump(end);
        builder.moveToEnd(end);
        return phi;
    }

    /** A chain of {@code a ? b : c ? d : e} has one join, as one of {@code else if} does. */
    private Value conditional(Expr.Conditional choice) {
        if (isSelect(choice)) {
            Value condition = value(choice.condition());
            function.locate(choice.span());
            return builder.select(condition, value(choice.then()), value(choice.otherwise()));
        }
        Block end = function.newBlock("chosen");
        Inst phi = choice.type().isVoid() ? null : Builder.phi(end, IrTypes.of(choice.type()));
        Expr rest = choice;
        while (rest instanceof Expr.Conditional link && !isSelect(link)) {
            Block then = function.newBlock("then");
            Block otherwise = function.newBlock("else");
            branch(link.condition(), then, otherwise);
            builder.moveToEnd(then);
            arm(link.then(), phi, end, link.span());
            builder.moveToEnd(otherwise);
            rest = link.otherwise();
        }
        arm(rest, phi, end, choice.span());
        builder.moveToEnd(end);
        if (phi == null) return NOTHING;
        phi.setLocation(builder.location());
        return phi;
    }

    private static boolean isSelect(Expr.Conditional choice) {
        return choice.then() instanceof Expr.Literal && choice.otherwise() instanceof Expr.Literal;
    }

    private void arm(Expr result, @Nullable Inst phi, Block end, Span span) {
        Value value = value(result);
        function.locate(span);
        if (phi != null) phi.add(value, builder.block());
        builder.jump(end);
    }

    private Value select(Expr.Select select) {
        Value mask = value(select.mask());
        Value then = value(select.then());
        Value otherwise = value(select.otherwise());
        function.locate(select.span());
        return builder.select(builder.compare(Comparison.SLT, mask, 0), then, otherwise);
    }

    private Value unary(Expr.Unary unary) {
        Value operand = value(unary.operand());
        function.locate(unary.span());
        return unary.op() == Op.FNEG
                ? builder.op(Op.FNEG, operand)
                : builder.cast(unary.op(), operand, IrTypes.of(unary.type()));
    }

    private Value binary(Expr.Binary binary) {
        Op op = binary.op();
        if (binary.contracts() && (op == Op.FADD || op == Op.FSUB)) {
            if (binary.left() instanceof Expr.Binary product && product.op() == Op.FMUL)
                return multiplyAdd(binary, product, true);
            if (binary.right() instanceof Expr.Binary product && product.op() == Op.FMUL)
                return multiplyAdd(binary, product, false);
        }
        // In 'x += f()', x is read after the call, which may change it.
        Value right = readsUpdateTarget(binary.left()) ? value(binary.right()) : null;
        Value left = value(binary.left());
        if (right == null) right = value(binary.right());
        function.locate(binary.span());
        Inst result = builder.op(op, left, right);
        boolean signed = binary.type() == ScalarType.INT || binary.type() == ScalarType.LONG;
        if (signed && (op == Op.ADD || op == Op.SUB || op == Op.MUL))
            result.setFlags(Flags.NO_SIGNED_WRAP);
        return result;
    }

    private static boolean readsUpdateTarget(Expr operand) {
        return (operand instanceof Expr.Unary cast ? cast.operand() : operand)
                instanceof Expr.Current;
    }

    private Value multiplyAdd(Expr.Binary sum, Expr.Binary product, boolean productFirst) {
        Expr other = productFirst ? sum.right() : sum.left();
        Value addend = productFirst || readsUpdateTarget(other) ? null : value(other);
        Value a = value(product.left());
        Value b = value(product.right());
        if (addend == null) addend = value(other);
        function.locate(sum.span());
        if (sum.op() == Op.FADD) return builder.op(Op.FMULADD, a, b, addend);
        if (productFirst) return builder.op(Op.FMULADD, a, b, builder.op(Op.FNEG, addend));
        return builder.op(Op.FMULADD, builder.op(Op.FNEG, a), b, addend);
    }

    private Value compare(Expr.Compare compare) {
        Value left = value(compare.left());
        Value right = value(compare.right());
        function.locate(compare.span());
        return builder.cast(
                Op.SEXT,
                builder.compare(compare.comparison(), left, right),
                IrTypes.of(compare.type()));
    }

    private Value assign(Expr.Assign assign) {
        Value value = value(assign.value());
        MemoryLowering.Reference target = memory.reference(assign.target());
        function.locate(assign.span());
        memory.store(target, value);
        return value;
    }

    private Value update(Expr.Update update) {
        var pending = new Pending(memory.reference(update.target()));
        updates.add(pending);
        Value value = value(update.value());
        updates.removeLast();
        function.locate(update.span());
        memory.store(pending.target, value);
        return update.givesOld() ? pending.old : value;
    }

    private Value current(Expr.Current current) {
        Pending pending = updates.getLast();
        function.locate(current.span());
        pending.old = memory.load(pending.target);
        return pending.old;
    }

    private Value call(Expr.Call call, List<Value> leading) {
        FunctionSymbol callee = call.callee();
        Overload builtin = callee.builtin();
        if (callee.definition() == null
                && builtin != null
                && builtin.result().equals(call.type())) {
            return call(function.program.function(builtin), leading, call.arguments(), call.span());
        }
        Inst inst = call(function.program.function(callee), leading, call.arguments(), call.span());
        function.noteCall(inst, callee, call.span());
        return inst;
    }

    private Inst call(Function callee, List<Value> values, List<Expr> arguments, Span span) {
        for (Expr argument : arguments)
            values.add(argument.type().isAggregate() ? byValue(argument) : value(argument));
        function.locate(span);
        return builder.call(callee, values);
    }

    /** The call copies a {@code byval} argument itself, but only from aligned private memory. */
    private Value byValue(Expr argument) {
        StoredObject source = aggregate(argument);
        if (source.space() == AddressSpace.PRIVATE
                && source.alignment() >= function.program.model.alignOf(argument.type()))
            return source.address();
        function.locate(argument.span());
        StoredObject copy = memory.temporary(argument.type());
        memory.copy(copy, source);
        return copy.address();
    }

    private Value compose(Expr.Compose compose) {
        var parts = new ArrayList<Value>();
        for (Expr part : compose.parts()) parts.add(value(part));
        function.locate(compose.span());
        if (parts.size() == 1)
            return parts.getFirst().type().isVector()
                    ? parts.getFirst()
                    : builder.splat(parts.getFirst(), compose.type().lanes());
        var lanes = new ArrayList<Value>();
        for (Value part : parts) {
            for (int i = 0; i < part.type().lanes(); i++) lanes.add(builder.lane(part, i));
        }
        return builder.vector(lanes);
    }

    private Value swizzle(Expr.Swizzle swizzle) {
        Value first = value(swizzle.first());
        Expr other = swizzle.second();
        Value second = other == null ? null : value(other);
        function.locate(swizzle.span());
        return swizzle(first, second, swizzle.lanes());
    }

    Value swizzle(Value first, @Nullable Value second, List<Integer> lanes) {
        if (lanes.size() == 1)
            return lanes.getFirst() < 0
                    ? Constant.undefined(first.type().element())
                    : builder.lane(first, lanes.getFirst());
        int[] picks = new int[lanes.size()];
        for (int i = 0; i < picks.length; i++) picks[i] = lanes.get(i);
        return builder.shuffle(
                first, second != null ? second : Constant.undefined(first.type()), picks);
    }

    private Value extract(Expr.Extract extract) {
        Value vector = value(extract.vector());
        Value index = value(extract.index());
        function.locate(extract.span());
        return builder.extract(vector, builder.laneOf(index, vector.type().lanes()));
    }
}
