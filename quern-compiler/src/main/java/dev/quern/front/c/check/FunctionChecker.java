package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.FunctionType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Qualifiers;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.Statement;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.FunctionSymbol.Property;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Symbol;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Checks the declarations and definitions of functions. */
final class FunctionChecker {
    private final Checker checker;
    private final List<FunctionSymbol> all = new ArrayList<>();
    private final Map<String, Symbol.Functions> byName = new HashMap<>();
    private final KernelChecker kernels;
    private boolean hasLabels;

    FunctionChecker(Checker checker) {
        this.checker = checker;
        kernels = new KernelChecker(checker);
    }

    /** Ends the checking of functions, and gives them all. */
    List<FunctionSymbol> finish() {
        if (hasLabels) FunctionAliases.define(checker, all);
        return all;
    }

    /** Checks a prototype. */
    void declare(QualType base, Specifiers specifiers, Declarator declarator) {
        // A program may repeat the prototype of printf, the only variadic function there is.
        if (declarator.name().equals("printf") && checker.builtins.has("printf")) return;
        CType result = resultType(base, specifiers, declarator);
        List<Variable> parameters = parameters(Objects.requireNonNull(declarator.parameters()));
        register(result, parameters, specifiers, declarator);
    }

    void define(Declaration.FunctionDefinition syntax) {
        Specifiers specifiers = syntax.specifiers();
        Declarator declarator = syntax.declarator();
        if (specifiers.storage() == Specifiers.Storage.TYPEDEF)
            checker.error(specifiers.span(), "a function's definition cannot be a typedef");
        CType result = resultType(checker.types.base(specifiers), specifiers, declarator);
        if (!result.isVoid()) result = complete(result, declarator.span());
        List<Variable> parameters = parameters(Objects.requireNonNull(declarator.parameters()));
        FunctionSymbol function = register(result, parameters, specifiers, declarator);
        FunctionSymbol.Definition earlier = function.definition();
        if (earlier != null)
            checker.conflict(
                    declarator.span(),
                    "'" + function.name() + "' is already defined",
                    earlier.start());
        if (function.is(Property.KERNEL)) kernels.describe(function, parameters, declarator);
        if (checker.unused != null) checker.unused.define(function, parameters, syntax);
        function.define(
                new FunctionSymbol.Definition(
                        parameters,
                        body(
                                new StatementChecker(checker, function, function.type().result()),
                                parameters,
                                syntax.body()),
                        declarator.span(),
                        syntax.body().end()));
    }

    /** Takes in the function that a block's body has become. */
    void add(FunctionSymbol block) {
        all.add(block);
    }

    Stmt body(StatementChecker statements, List<Variable> parameters, Statement.Compound syntax) {
        checker.openScope();
        for (Variable parameter : parameters) {
            parameter.complete(complete(parameter.type().type(), parameter.span()));
            checker.symbols.declare(parameter.name(), parameter);
        }
        StatementChecker enclosing = checker.body;
        boolean wasLive = checker.isLive;
        checker.body = statements;
        Stmt body = statements.functionBody(syntax);
        checker.isLive = wasLive;
        checker.body = enclosing;
        checker.closeScope();
        return body;
    }

    CType complete(CType type, Span span) {
        return type.isComplete()
                ? type
                : checker.error(
                                span,
                                "a function cannot take or return the incomplete type '"
                                        + type
                                        + "'")
                        .type();
    }

    private CType resultType(QualType base, Specifiers specifiers, Declarator declarator) {
        return resultType(
                checker.types.declared(base, specifiers, declarator.ofResult()), declarator.span());
    }

    /** The type, if a function may return it; else the error type after a report. */
    CType resultType(QualType result, Span span) {
        CType type = result.type();
        if (type instanceof ArrayType
                || type instanceof ImageType
                || type instanceof PipeType
                || type instanceof BlockType
                || type instanceof AtomicType) {
            return checker.error(span, "a function cannot return '" + type + "'").type();
        }
        if (result.space() != null)
            checker.error(span, "a function's result cannot have an address space");
        return checker.allowsValuesOf(type, span) ? type : SpecialType.ERROR;
    }

    /** Checks a list of parameters, in a scope of its own. */
    List<Variable> parameters(Declarator.Parameters syntax) {
        checker.openScope();
        if (syntax.variadic())
            checker.error(syntax.span(), "OpenCL C has no variadic functions apart from printf");
        var parameters = new ArrayList<Variable>();
        for (TypeName written : syntax.list()) {
            Declarator declarator = written.declarator();
            QualType declared = checker.types.resolve(written);
            if (declared.type().isVoid()
                    && syntax.list().size() == 1
                    && declarator.name().isEmpty()) break;
            if (written.specifiers().storage() != Specifiers.Storage.NONE)
                checker.error(written.span(), "a parameter cannot have a storage class");
            var parameter =
                    new Variable(
                            declarator.name(),
                            parameterType(declared, declarator).in(AddressSpace.PRIVATE),
                            declarator.span());
            if (declared.type() instanceof ArrayType)
                checker.valueWarnings.declaredAsArray(parameter);
            if (!parameter.name().isEmpty()) checker.declare(parameter.name(), parameter);
            parameters.add(parameter);
        }
        checker.closeScope();
        return parameters;
    }

    static List<CType> typesOf(List<Variable> parameters) {
        var types = new ArrayList<CType>();
        for (Variable parameter : parameters) types.add(parameter.type().type());
        return types;
    }

    private QualType parameterType(QualType declared, Declarator declarator) {
        CType type = declared.type();
        Span span = declarator.span();
        if (type instanceof ArrayType array) {
            List<Declarator.Derivation> derivations = declarator.derivations();
            Qualifiers qualifiers =
                    !derivations.isEmpty() && derivations.getLast() instanceof Declarator.Array last
                            ? last.qualifiers()
                            : Qualifiers.NONE;
            return checker.types.pointerTo(declared.withType(array.element()), qualifiers, span);
        }
        if (type.isVoid() || type instanceof AtomicType || type instanceof BlockType)
            return checker.typeError(span, "a parameter cannot have the type '" + type + "'");
        AddressSpace space = declared.spaceOrPrivate();
        if (space != AddressSpace.PRIVATE) {
            Diagnostic error =
                    Diagnostic.error(span, "a parameter itself cannot be " + space.keyword());
            checker.diagnostics.add(
                    type instanceof ImageType || type instanceof PointerType
                            ? error
                            : error.help("did you mean the pointer '" + declared + " *'?"));
            return QualType.of(SpecialType.ERROR);
        }
        return checker.allowsValuesOf(type, span) ? declared : QualType.of(SpecialType.ERROR);
    }

    /** Finds or makes the function that a declaration is about, and adds what it says. */
    private FunctionSymbol register(
            CType result, List<Variable> parameters, Specifiers specifiers, Declarator declarator) {
        List<CType> types = typesOf(parameters);
        String name = declarator.name();
        Span span = declarator.span();
        if (name.equals("main"))
            checker.error(span, "OpenCL C does not allow a function named 'main'");
        Symbol.Functions group =
                byName.computeIfAbsent(name, _ -> new Symbol.Functions(new ArrayList<>(), span));
        if (checker.symbols.findInInnermost(name) != group) checker.declare(name, group);
        boolean overloadable =
                checker.dialect.library()
                        || TypeResolver.hasAttribute(specifiers, declarator, "overloadable");
        var type =
                new FunctionType(
                        result, types, Objects.requireNonNull(declarator.parameters()).variadic());
        FunctionSymbol function =
                merge(
                        group,
                        new FunctionSymbol(name, type, checker.builtins.exactly(name, types), span),
                        overloadable);
        if (overloadable) function.add(Property.OVERLOADABLE);
        addProperties(function, specifiers, declarator);
        return function;
    }

    private FunctionSymbol merge(
            Symbol.Functions group, FunctionSymbol fresh, boolean overloadable) {
        for (FunctionSymbol earlier : group.overloads()) {
            boolean sameParameters = compatible(earlier.parameters(), fresh.parameters());
            if (!sameParameters && (overloadable || earlier.is(Property.OVERLOADABLE))) continue;
            if (sameParameters
                    && TypeResolver.compatible(earlier.type().result(), fresh.type().result()))
                return earlier;
            if (!isBroken(earlier) && !isBroken(fresh)) {
                checker.conflict(
                        fresh.span(),
                        "'" + fresh + "' conflicts with '" + earlier + "'",
                        earlier.span());
            }
            return fresh;
        }
        group.overloads().add(fresh);
        all.add(fresh);
        return fresh;
    }

    private static boolean isBroken(FunctionSymbol function) {
        return function.type().result().isError()
                || function.parameters().contains(SpecialType.ERROR);
    }

    static boolean compatible(List<CType> a, List<CType> b) {
        if (a.size() != b.size()) return false;
        for (int i = 0; i < a.size(); i++) {
            if (!TypeResolver.compatible(a.get(i), b.get(i))) return false;
        }
        return true;
    }

    private void addProperties(
            FunctionSymbol function, Specifiers specifiers, Declarator declarator) {
        if (specifiers.storage() == Specifiers.Storage.STATIC) function.add(Property.STATIC);
        if (specifiers.inline()) function.add(Property.INLINE);
        if (specifiers.kernel()) function.add(Property.KERNEL);
        if (TypeResolver.hasAttribute(specifiers, declarator, "always_inline"))
            function.add(Property.ALWAYS_INLINE);
        if (TypeResolver.hasAttribute(specifiers, declarator, "noinline"))
            function.add(Property.NO_INLINE);
        if (specifiers.storage() != Specifiers.Storage.NONE && checker.dialect.version() < 120) {
            checker.error(specifiers.span(), "'static' and 'extern' need OpenCL C 1.2 or later");
        }
        String label = checker.types.asmLabel(declarator);
        if (label != null) {
            if (function.definition() != null && !label.equals(function.linkName()))
                checker.error(
                        declarator.span(),
                        "an asm label must come before the function's definition");
            function.setLabel(label);
            hasLabels = true;
        }
        kernels.collectAttributes(function, specifiers.attributes());
        kernels.collectAttributes(function, declarator.attributes());
    }
}
