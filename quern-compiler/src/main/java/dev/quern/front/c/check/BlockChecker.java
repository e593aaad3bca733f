package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.FunctionType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Checks blocks (OpenCL C 6.14). A block's variable never changes, and no block can be passed or
 * chosen, so each call is of a known literal. A literal becomes a function that takes what it
 * captures as more parameters, and evaluating the literal makes the copies that calls pass for
 * those (lambda lifting).
 */
final class BlockChecker {
    /**
     * A literal whose body is being checked.
     *
     * @param depth that of the scope that it stands in
     * @param parameters for each captured variable, the parameter that replaces it
     */
    private record Open(int depth, Map<Variable, Variable> parameters) {}

    private final Checker checker;
    private final List<Open> open = new ArrayList<>();
    private final Map<Variable, Expr.Closure> closures = new HashMap<>();

    BlockChecker(Checker checker) {
        this.checker = checker;
    }

    /** The type that a declarator spells with a {@code ^}. */
    CType type(QualType result, Declarator.Parameters parameters, Span span) {
        if (!isAllowed(span)) return SpecialType.ERROR;
        return type(
                checker.functions.resultType(result, span),
                checker.functions.parameters(parameters));
    }

    private static CType type(CType result, List<Variable> parameters) {
        List<CType> types = FunctionChecker.typesOf(parameters);
        if (result.isError() || types.contains(SpecialType.ERROR)) return SpecialType.ERROR;
        return new BlockType(new FunctionType(result, types, false));
    }

    private boolean isAllowed(Span span) {
        if (checker.dialect.version() >= 200) return true;
        if (checker.unknown.isNew("^")) checker.error(span, "blocks need OpenCL C 2.0 or later");
        return false;
    }

    Expr literal(Expression.BlockLiteral syntax) {
        Span span = syntax.span();
        if (!isAllowed(span)) return new Expr.Invalid(span);
        FunctionChecker functions = checker.functions;
        List<Variable> parameters = functions.parameters(syntax.parameters());
        FunctionSymbol function = newFunction(span);
        var statements = new StatementChecker(checker, function, writtenResult(syntax));
        open.add(new Open(checker.symbols.depth(), new LinkedHashMap<>()));
        Stmt body = functions.body(statements, parameters, syntax.body());
        Map<Variable, Variable> captures = open.removeLast().parameters();

        CType type = type(statements.result(), parameters);
        parameters.addAll(captures.values());
        function.setType(
                new FunctionType(statements.result(), FunctionChecker.typesOf(parameters), false));
        function.define(new FunctionSymbol.Definition(parameters, body, span, syntax.body().end()));
        functions.add(function);

        var steps = new SequenceBuilder(checker, span);
        var copies = new ArrayList<Variable>();
        for (Variable original : captures.keySet()) copies.add(copy(original, steps, span));
        return steps.giving(new Expr.Closure(function, copies, type, span));
    }

    /** It is named as clang names it. */
    private FunctionSymbol newFunction(Span span) {
        String name = checker.body == null ? "__block_invoke" : checker.body.function().name();
        if (open.isEmpty() && checker.body != null) name = "__" + name + "_block_invoke";
        var function =
                new FunctionSymbol(
                        name, new FunctionType(SpecialType.VOID, List.of(), false), null, span);
        function.add(FunctionSymbol.Property.STATIC);
        return function;
    }

    private @Nullable CType writtenResult(Expression.BlockLiteral syntax) {
        TypeName written = syntax.result();
        if (written == null) return null;
        CType type = checker.functions.resultType(checker.types.resolve(written), written.span());
        return type.isVoid() ? type : checker.functions.complete(type, written.span());
    }

    private static Variable copy(Variable original, SequenceBuilder steps, Span span) {
        CType type = original.type().type();
        // These cannot be stored, and never change.
        if (type.isResource()) return original;
        Variable copy = steps.variable(new Expr.Load(new Place.Named(original, span))).variable();
        // A goto may skip the literal, and so the copy's initialiser.
        copy.markNeedsMemory();
        return copy;
    }

    /** Binds a variable of a block's type to its literal. Returns the literal's side effects. */
    Stmt initialize(Variable variable, Initializer initializer) {
        Expr value = Objects.requireNonNull(initializer.entries().getFirst().value());
        if (value.isError()) {
            variable.complete(SpecialType.ERROR);
            return Stmt.NOTHING;
        }
        Expr.Closure closure = closureOf(value);
        if (closures.put(variable, closure) != null)
            checker.error(value.span(), "'" + variable.name() + "' is already defined");
        if (variable.space() != AddressSpace.PRIVATE
                && (value != closure || !closure.captured().isEmpty()))
            checker.error(
                    value.span(),
                    "the static block '" + variable.name() + "' cannot capture variables");
        return new Stmt.Evaluate(value);
    }

    /** The literal that an expression of a block type evaluates to. */
    private static Expr.Closure closureOf(Expr value) {
        Expr last = value;
        while (last instanceof Expr.Sequence sequence)
            last = Objects.requireNonNull(sequence.result());
        return (Expr.Closure) last;
    }

    /** What a variable's name stands for here: the variable, a captured copy, or a block. */
    Expr use(Variable variable, Expression.Name name) {
        Span span = name.span();
        int depth = checker.symbols.depthOf(name.text());
        CType type = variable.type().type();
        if (!(type instanceof BlockType)) return new Place.Named(capture(variable, depth), span);
        Expr.Closure closure = closures.get(variable);
        if (closure == null)
            return checker.error(
                    span,
                    "the block '"
                            + name.text()
                            + "' cannot refer to itself: OpenCL C does not allow recursion");
        var captured = new ArrayList<Variable>();
        for (Variable copy : closure.captured()) captured.add(capture(copy, depth));
        return new Expr.Closure(closure.function(), captured, type, span);
    }

    /**
     * Captures a variable declared at this scope depth in each enclosing literal that is deeper.
     */
    private Variable capture(Variable variable, int depth) {
        boolean isAutomatic =
                variable.space() == AddressSpace.PRIVATE || variable.space() == AddressSpace.LOCAL;
        CType type = variable.type().type();
        boolean isConstantSampler =
                type.equals(OpaqueType.SAMPLER) && variable.knownValue() != null;
        if (!isAutomatic || isConstantSampler || type.isError()) return variable;
        Variable outer = variable;
        for (Open literal : open) {
            if (literal.depth() >= depth)
                outer = literal.parameters().computeIfAbsent(outer, BlockChecker::parameterFor);
        }
        return outer;
    }

    private static Variable parameterFor(Variable captured) {
        var type = new QualType(captured.type().type(), QualType.CONST, AddressSpace.PRIVATE, 0);
        var parameter = new Variable(captured.name(), type, captured.span());
        Expr known = captured.knownValue();
        if (known != null) parameter.setKnownValue(known);
        return parameter;
    }

    /** Whether a variable is the current block's copy of one that it captures. */
    boolean isCopy(Variable variable) {
        return !open.isEmpty() && open.getLast().parameters().containsValue(variable);
    }

    Expr call(Expr block, Expression.Call syntax) {
        Span span = syntax.span();
        Expr.Closure closure = closureOf(block);
        var name =
                new Expression.Name(
                        syntax.callee() instanceof Expression.Name named ? named.text() : "^",
                        span);
        var prototype =
                new FunctionSymbol(
                        name.text(),
                        ((BlockType) block.type()).signature(),
                        null,
                        closure.function().span());
        List<Expr> arguments = checker.expressions.values(syntax.arguments());
        if (arguments == null || !checker.calls.convert(prototype, arguments, name))
            return new Expr.Invalid(span);
        for (Variable copy : closure.captured())
            arguments.add(new Expr.Load(new Place.Named(copy, span)));
        var steps = new SequenceBuilder(checker, span);
        if (block != closure) steps.run(block);
        return steps.giving(checker.calls.callOwn(closure.function(), arguments, span));
    }
}
