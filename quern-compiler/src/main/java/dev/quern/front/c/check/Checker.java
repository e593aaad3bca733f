package dev.quern.front.c.check;

import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.lex.MacroNames;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Scopes;
import dev.quern.front.c.syntax.TranslationUnit;
import dev.quern.front.c.tree.CheckedProgram;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Symbol;
import dev.quern.options.Flag;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.InternalCompilerException;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Objects;

/** The entry to checking, and the state that the checkers of each part of the language share. */
public final class Checker {
    final Dialect dialect;
    final DataModel model;
    final Diagnostics diagnostics;
    final Builtins builtins;
    final Scopes<Symbol> symbols = new Scopes<>();
    final Scopes<CType> tagScopes = new Scopes<>();

    final Folder fold;
    final Literals literals;
    final TypeResolver types;
    final TagResolver tags;
    final Conversions conversions;
    final ExpressionChecker expressions;
    final AccessChecker accesses;
    final OperatorChecker operators;
    final ConditionalChecker conditionals;
    final CastChecker casts;
    final CallChecker calls;
    final InitializerChecker initializers;
    final DeclarationChecker declarations;
    final FunctionChecker functions;
    final UnknownNames unknown;
    final OperatorWarnings operatorWarnings;
    final ValueWarnings valueWarnings;

    /** Null unless the build wants what it finds. */
    final @Nullable UnusedNames unused;

    /** Null unless the build wants what it finds. */
    final @Nullable DoubleLiterals doubles;

    /** False in code that constant conditions or jumps keep from running. */
    boolean isLive = true;

    /** Null until the program has a block. */
    @Nullable BlockChecker blocks;

    /** The body being checked; null at file scope. */
    @Nullable StatementChecker body;

    /** Whether {@code FP_CONTRACT} is on. */
    boolean contracts;

    /** Whether a pragma has enabled {@code cl_khr_fp16}. */
    boolean halfEnabled;

    /** See {@link CheckedProgram#fencesFloats}. */
    boolean fencesFloats;

    /** How many bytes initialisers have given at compile time. */
    long initialBytes;

    /** How many values the range designators in initialisers have expanded to. */
    long repeatedValues;

    private Checker(
            TranslationUnit unit, Dialect dialect, MacroNames macros, Diagnostics diagnostics) {
        this.dialect = dialect;
        this.diagnostics = diagnostics;
        model = dialect.model();
        builtins = dialect.builtins();
        contracts = !dialect.library();
        unknown = new UnknownNames(this, unit, macros);
        fold = new Folder(model);
        literals = new Literals(this);
        types = new TypeResolver(this);
        tags = new TagResolver(this);
        conversions = new Conversions(this, fold);
        expressions = new ExpressionChecker(this, fold);
        accesses = new AccessChecker(this, fold);
        operators = new OperatorChecker(this, fold);
        conditionals = new ConditionalChecker(this, fold);
        casts = new CastChecker(this, fold);
        calls = new CallChecker(this);
        initializers = new InitializerChecker(this);
        declarations = new DeclarationChecker(this);
        functions = new FunctionChecker(this);
        operatorWarnings = new OperatorWarnings(this);
        valueWarnings = new ValueWarnings(this);
        boolean wantsUnused =
                diagnostics.mayGive(Warning.UNUSED_VARIABLE)
                        || diagnostics.mayGive(Warning.UNUSED_BUT_SET_VARIABLE)
                        || diagnostics.mayGive(Warning.UNUSED_PARAMETER)
                        || diagnostics.mayGive(Warning.UNUSED_FUNCTION);
        unused = wantsUnused ? new UnusedNames() : null;
        boolean wantsDoubles =
                dialect.options().has(Flag.REMARKS)
                        || diagnostics.mayGive(Warning.DOUBLE_PROMOTION);
        doubles = wantsDoubles ? new DoubleLiterals(this) : null;
    }

    /** Checks a program. The result can be lowered only if no error was reported. */
    public static CheckedProgram check(
            TranslationUnit unit, Dialect dialect, MacroNames macros, Diagnostics diagnostics) {
        var checker = new Checker(unit, dialect, macros, diagnostics);
        try {
            for (Declaration declaration : unit.declarations())
                checker.declarations.check(declaration);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw InternalCompilerException.blame(
                    "the checker", checker.body == null ? null : checker.body.function().name(), e);
        }
        List<FunctionSymbol> all = checker.functions.finish();
        RecursionCheck.run(all, diagnostics);
        // A faulty statement may hold the only use of a name.
        if (checker.unused != null && !diagnostics.hasErrors() && unit.skippedNames().isEmpty())
            checker.unused.report(diagnostics);
        return new CheckedProgram(
                all, checker.declarations.sharedVariables(), checker.fencesFloats);
    }

    BlockChecker blocks() {
        if (blocks == null) blocks = new BlockChecker(this);
        return blocks;
    }

    void openScope() {
        symbols.open();
        tagScopes.open();
    }

    void closeScope() {
        symbols.close();
        tagScopes.close();
    }

    /** Declares a name in the innermost scope, where it must be new. */
    void declare(String name, Symbol symbol) {
        Symbol earlier = symbols.findInInnermost(name);
        if (earlier != null)
            conflict(
                    symbol.span(),
                    "'" + name + "' is already declared in this scope",
                    earlier.span());
        symbols.declare(name, symbol);
    }

    void conflict(Span span, String message, Span earlier) {
        diagnostics.add(
                Diagnostic.error(span, message).note(earlier, "the earlier declaration is here"));
    }

    /** Whether the code being checked is the user's, and may run. */
    boolean mayRun() {
        return isLive && expressions.isEvaluated() && !dialect.library();
    }

    /** Warns of what code does, unless it never runs. */
    void warnIfRun(Diagnostic warning) {
        if (mayRun()) diagnostics.add(warning);
    }

    void warnIfRun(Warning kind, Span span, String message) {
        warnIfRun(Diagnostic.warning(kind, span, message));
    }

    /** Reports an error, and returns what stands for the faulty expression. */
    Expr error(Span span, String message) {
        return error(Diagnostic.error(span, message));
    }

    Expr error(Diagnostic error) {
        diagnostics.add(error);
        return new Expr.Invalid(Objects.requireNonNull(error.span()));
    }

    /** Reports an error, and returns what stands for the faulty type. */
    QualType typeError(Span span, String message) {
        diagnostics.error(span, message);
        return QualType.of(SpecialType.ERROR);
    }

    /** Whether a place can be read and written; if not, says why. */
    boolean allowsAccessTo(Place place, Span span) {
        return (dialect.features().hasHalf() && !(place instanceof Place.Pointee))
                || allowsValuesOf(place.type(), span);
    }

    /** Whether values of a type can be used; if not, says why. */
    boolean allowsValuesOf(CType type, Span span) {
        CType element = type.innermost();
        if (element.scalar() != ScalarType.HALF || dialect.library()) return true;
        // As in clang, only the scalar type needs the pragma.
        boolean enabled = halfEnabled || !dialect.isExplicit() || element instanceof VectorType;
        if (enabled && dialect.features().hasHalf()) return true;
        diagnostics.add(
                Diagnostic.error(
                                span,
                                "a value of type '" + element + "' needs the extension cl_khr_fp16")
                        .help(
                                dialect.features().hasHalf()
                                        ? "add '#pragma OPENCL EXTENSION cl_khr_fp16 : enable'"
                                        : "use vload_half and vstore_half"));
        return false;
    }
}
