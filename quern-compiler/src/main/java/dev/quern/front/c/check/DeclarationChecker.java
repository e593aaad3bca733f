package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.StructType;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.Specifiers.Storage;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Symbol;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Op;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the declarations of variables and typedefs, and dispatches the other kinds. */
final class DeclarationChecker {
    private final Checker checker;

    /** The variables that an {@code extern} declaration in any scope refers to. */
    private final Map<String, Variable> linked = new LinkedHashMap<>();

    private final Map<String, String> labels = new HashMap<>();
    private final Set<Variable> statics = new HashSet<>();

    private final List<Variable> beingInitialized = new ArrayList<>();

    DeclarationChecker(Checker checker) {
        this.checker = checker;
    }

    /** Checks a declaration, and returns what it does at run time. */
    Stmt check(Declaration declaration) {
        if (declaration instanceof Declaration.Group group) return group(group);
        if (declaration instanceof Declaration.FunctionDefinition definition) {
            checker.functions.define(definition);
        } else if (declaration instanceof Declaration.StaticAssert assertion) {
            staticAssert(assertion);
        } else if (declaration instanceof Declaration.Assembly assembly) {
            new AssemblyChecker(checker, assembly.statement()).check();
        } else if (declaration instanceof Declaration.ContractPragma pragma) {
            checker.contracts = pragma.on();
        } else if (declaration instanceof Declaration.ExtensionPragma pragma) {
            if (pragma.name().equals("cl_khr_fp16") || pragma.name().equals("all"))
                checker.halfEnabled = pragma.enable();
        }
        return Stmt.NOTHING;
    }

    private void staticAssert(Declaration.StaticAssert assertion) {
        Expr.Literal condition =
                checker.expressions.integerConstant(
                        assertion.condition(), "the condition of '_Static_assert'");
        if (condition == null || condition.integer() != 0) return;
        Expression.StringLiteral message = assertion.message();
        String reason = message == null ? "" : ": " + checker.literals.text(message);
        checker.error(assertion.span(), "static assertion failed" + reason);
    }

    private Stmt group(Declaration.Group group) {
        Specifiers specifiers = group.specifiers();
        if (group.items().isEmpty() && specifiers.type() instanceof TypeSpecifier.Struct struct)
            checker.tags.declareAhead(struct);
        if (group.items().size() == 1 && specifiers.type() instanceof TypeSpecifier.Inferred) {
            Declaration.Item item = group.items().getFirst();
            Expression initializer = item.initializer();
            if (initializer != null && item.declarator().derivations().isEmpty())
                return inferred(specifiers, item.declarator(), initializer);
        }
        QualType base = checker.types.base(specifiers);
        var effects = new ArrayList<Stmt>();
        for (Declaration.Item item : group.items()) effects.add(item(base, specifiers, item));
        return effects.size() == 1 ? effects.getFirst() : new Stmt.Sequence(effects);
    }

    private Stmt item(QualType base, Specifiers specifiers, Declaration.Item item) {
        Declarator declarator = item.declarator();
        Expression initializer = item.initializer();
        if (specifiers.storage() != Storage.TYPEDEF && declarator.parameters() == null) {
            Variable variable =
                    variable(
                            checker.types.declared(base, specifiers, declarator),
                            specifiers,
                            declarator,
                            initializer != null);
            if (initializer == null) return uninitialized(variable, specifiers);
            beingInitialized.add(variable);
            Initializer checked = checker.initializers.check(initializer, variable);
            beingInitialized.removeLast();
            return initialize(variable, checked);
        }
        if (initializer != null)
            checker.error(initializer.span(), "only a variable can have an initialiser");
        if (specifiers.storage() == Storage.TYPEDEF) {
            typedef(checker.types.declared(base, specifiers, declarator), specifiers, declarator);
        } else {
            checker.functions.declare(base, specifiers, declarator);
        }
        return Stmt.NOTHING;
    }

    private Stmt inferred(Specifiers specifiers, Declarator declarator, Expression initializer) {
        Expr value = checker.expressions.value(initializer);
        QualType type =
                checker.types.qualified(
                        QualType.of(value.type()), specifiers.qualifiers(), specifiers.span());
        return initialize(
                variable(type, specifiers, declarator, true), Initializer.of(value, checker.model));
    }

    private void typedef(QualType declared, Specifiers specifiers, Declarator declarator) {
        String name = declarator.name();
        int alignment = checker.types.alignment(specifiers, declarator);
        QualType type = alignment == 0 ? declared : declared.aligned(alignment);
        if (checker.symbols.findInInnermost(name) instanceof Symbol.Typedef earlier) {
            if (!earlier.type().equals(type)
                    && !earlier.type().type().isError()
                    && !type.type().isError()) {
                checker.conflict(
                        declarator.span(),
                        "the typedef '%s' was '%s' and cannot become '%s'"
                                .formatted(name, earlier.type(), type),
                        earlier.span());
            }
            return;
        }
        CType predeclared =
                checker.symbols.depth() == 0 && checker.dialect.isExplicit()
                        ? Predeclared.type(name, checker.dialect)
                        : null;
        if (predeclared != null
                && !predeclared.equals(type.type())
                && !predeclared.isError()
                && !type.type().isError()) {
            checker.error(
                    declarator.span(),
                    "'" + name + "' is a built-in type and cannot become '" + type + "'");
        }
        if (type.type() instanceof StructType struct) struct.nameByTypedef(name);
        checker.declare(
                name,
                new Symbol.Typedef(
                        type,
                        type.type().isInteger() && checker.types.isHostDependent(specifiers),
                        declarator.span()));
    }

    /** The variables that other sources may name. Samplers and blocks have no memory to share. */
    List<Variable> sharedVariables() {
        var shared = new ArrayList<>(linked.values());
        shared.removeIf(variable ->
                statics.contains(variable)
                        || variable.type().type() instanceof OpaqueType
                        || variable.type().type() instanceof BlockType);
        return shared;
    }

    /** Notes that an expression names a variable. */
    void noteUse(Variable variable) {
        if (checker.unused != null) checker.unused.use(variable);
        if (beingInitialized.contains(variable)) startsUnset(variable);
    }

    private void startsUnset(Variable variable) {
        variable.markNeedsMemory();
        if (checker.body != null && variable.space() == AddressSpace.PRIVATE)
            checker.body.function().unsetVariables().add(variable);
    }

    private Variable variable(
            QualType declared, Specifiers specifiers, Declarator declarator, boolean initialized) {
        if (specifiers.kernel() || specifiers.inline()) {
            checker.error(
                    specifiers.span(),
                    "only a function can be '" + (specifiers.kernel() ? "kernel" : "inline") + "'");
        }
        QualType type =
                new VariableRules(checker, declarator, specifiers.storage(), initialized)
                        .apply(declared);
        String name = declarator.name();
        boolean isLinked = checker.symbols.depth() == 0 || specifiers.storage() == Storage.EXTERN;
        var variable =
                new Variable(isLinked ? symbolOf(declarator) : name, type, declarator.span());
        if (isLinked) variable = link(variable, initialized);
        if (checker.symbols.findInInnermost(name) != variable) checker.declare(name, variable);
        if (checker.body != null && variable.space() == AddressSpace.PRIVATE)
            checker.body.noteDeclared(variable);
        if (initialized || specifiers.storage() != Storage.EXTERN) variable.markDefined();
        if (specifiers.storage() == Storage.STATIC) statics.add(variable);
        if (checker.unused != null && !isLinked)
            checker.unused.declare(variable, Warning.UNUSED_VARIABLE, specifiers, declarator);
        variable.alignTo(checker.types.alignment(specifiers, declarator));
        return variable;
    }

    /** A variable's symbol is its name, unless this or an earlier declaration has a label. */
    private String symbolOf(Declarator declarator) {
        String label = checker.types.asmLabel(declarator);
        if (label != null) labels.put(declarator.name(), label);
        return labels.getOrDefault(declarator.name(), declarator.name());
    }

    /** The variable that earlier declarations of the same name made, if any. */
    private Variable link(Variable fresh, boolean initialized) {
        Variable earlier = linked.putIfAbsent(fresh.name(), fresh);
        if (earlier == null) return fresh;
        QualType was = earlier.type();
        QualType now = fresh.type();
        if (was.type().isError() || now.type().isError()) return earlier;
        if (!TypeResolver.compatible(was.type(), now.type())
                || was.qualifiers() != now.qualifiers()
                || was.space() != now.space()) {
            checker.conflict(
                    fresh.span(),
                    "'" + fresh.name() + "' was declared as '" + was + "', not '" + now + "'",
                    earlier.span());
        } else if (initialized && (earlier.data() != null || earlier.knownValue() != null)) {
            checker.conflict(
                    fresh.span(), "'" + fresh.name() + "' is already defined", earlier.span());
        } else if (!was.type().isComplete()) {
            earlier.complete(now.type());
        }
        return earlier;
    }

    private Stmt uninitialized(Variable variable, Specifiers specifiers) {
        startsUnset(variable);
        if (specifiers.storage() != Storage.EXTERN && !variable.type().type().isComplete()) {
            checker.error(
                    variable.span(),
                    "the array '" + variable.name() + "' needs a length or an initialiser");
            variable.complete(SpecialType.ERROR);
        }
        return Stmt.NOTHING;
    }

    private Stmt initialize(Variable variable, Initializer initializer) {
        CType type = variable.type().type();
        if (type.isError()) return Stmt.NOTHING;
        if (type instanceof BlockType) return checker.blocks().initialize(variable, initializer);
        Expr whole = initializer.wholeValue(type);
        boolean constantSampler =
                whole instanceof Expr.Unary unary && unary.op() == Op.MAKE_SAMPLER;
        if (whole != null
                && (constantSampler || (whole instanceof Expr.Literal && variable.isReadOnly())))
            variable.setKnownValue(whole);
        if (constantSampler) return Stmt.NOTHING;
        boolean automatic = variable.space() == AddressSpace.PRIVATE;
        if (!automatic || (type.isAggregate() && StaticEvaluator.isAllLiterals(initializer))) {
            variable.setData(StaticEvaluator.evaluate(checker, initializer, variable));
        }
        return automatic ? new Stmt.Initialize(variable, initializer) : Stmt.NOTHING;
    }

    /** A compound literal is private, unless its type names global or constant memory. */
    Expr compoundLiteral(Expression.CompoundLiteral syntax) {
        Span span = syntax.span();
        QualType declared = checker.types.resolve(syntax.type());
        CType type = declared.type();
        if (type.isError()) return new Expr.Invalid(span);
        if ((!type.isComplete() && !(type instanceof ArrayType))
                || type instanceof ImageType
                || type instanceof PipeType
                || type instanceof BlockType
                || type instanceof OpaqueType) {
            return checker.error(span, "a compound literal cannot have the type '" + type + "'");
        }
        boolean isStatic =
                declared.space() == AddressSpace.CONSTANT
                        || (declared.space() == AddressSpace.GLOBAL && checker.body == null);
        var variable =
                new Variable(
                        "literal", isStatic ? declared : declared.in(AddressSpace.PRIVATE), span);
        Initializer initializer = checker.initializers.check(syntax.initializer(), variable);
        if (!isStatic) return new Place.Temporary(variable, initializer, span);
        variable.markDefined();
        initialize(variable, initializer);
        return new Place.Named(variable, span);
    }
}
