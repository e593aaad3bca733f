package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Scopes;
import dev.quern.front.c.syntax.TranslationUnit;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.InternalCompilerException;
import dev.quern.source.Limits;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The entry to parsing, and the state that the parsers of each part of the grammar share. */
public final class Parser {

    final Diagnostics diagnostics;

    /** Whether each name in scope is a type: all that C's grammar needs to know about it. */
    final Scopes<Boolean> names;

    final Predicate<String> predeclaredTypes;
    final TokenStream in;
    final ExpressionParser expressions;
    final AttributeParser attributes;
    final SpecifierParser specifiers;
    final DeclarationParser declarations;
    final StatementParser statements;
    final PragmaParser pragmas;
    private final Set<String> skippedNames = new HashSet<>();
    private int nesting;

    /**
     * If a '}' is missing, the token where the next function begins, else -1. Every open block ends
     * there.
     */
    int cutShortAt = -1;

    /** The name of the function whose body is being read. */
    @Nullable String function;

    Parser(
            List<Token> tokens,
            Scopes<Boolean> names,
            Predicate<String> predeclaredTypes,
            Diagnostics diagnostics) {
        this.predeclaredTypes = predeclaredTypes;
        this.diagnostics = diagnostics;
        this.names = names;
        in = new TokenStream(tokens, diagnostics);
        expressions = new ExpressionParser(this, in);
        attributes = new AttributeParser(this, in);
        specifiers = new SpecifierParser(this, in);
        declarations = new DeclarationParser(this, in);
        statements = new StatementParser(this, in);
        pragmas = new PragmaParser(this, in);
    }

    /**
     * Parses a program. What cannot be parsed is reported and left out of the tree.
     *
     * @param predeclaredTypes tells the type names that need no declaration, such as {@code uint4}
     */
    public static TranslationUnit parse(
            List<Token> tokens, Predicate<String> predeclaredTypes, Diagnostics diagnostics) {
        var parser = new Parser(tokens, new Scopes<>(), predeclaredTypes, diagnostics);
        try {
            return parser.translationUnit();
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            throw InternalCompilerException.blame("the parser", parser.function, e);
        }
    }

    private TranslationUnit translationUnit() {
        var items = new ArrayList<Declaration>();
        while (!in.atEnd()) {
            items.addAll(pragmas.takeDeclarations());
            if (in.accept(TokenKind.SEMICOLON)) continue;
            Checkpoint start = checkpoint();
            cutShortAt = -1;
            function = null;
            try {
                items.add(declarations.external());
            } catch (SyntaxError reported) {
                boolean failedAtOnce = in.position() == start.position();
                recover(start);
                if (in.position() == start.position()) in.next();
                // Statements left outside their function by one stray brace are one mistake.
                if (failedAtOnce && in.lacksOpeningBrace()) in.excuse();
            }
        }
        return new TranslationUnit(items, skippedNames);
    }

    /** The state at the start of a construct. */
    record Checkpoint(int position, int nesting, int scope) {}

    Checkpoint checkpoint() {
        return new Checkpoint(in.position(), nesting, names.mark());
    }

    /** Abandons the construct that began at a checkpoint. */
    void recover(Checkpoint start) {
        nesting = start.nesting();
        names.undo(start.scope());
        if (cutShortAt < 0) {
            in.recover(start.position(), skippedNames);
        } else {
            in.rewind(cutShortAt);
            in.excuse();
        }
    }

    boolean isType(String name) {
        Boolean declared = names.find(name);
        return declared != null ? declared : predeclaredTypes.test(name);
    }

    boolean isDeclared(String name) {
        return names.find(name) != null;
    }

    /**
     * Whether assembly starts here. Plain {@code asm} is no keyword, so a program may declare it.
     */
    boolean atAssembly() {
        return in.keyword() == Keyword.ASM || (in.peek().is("asm") && !isDeclared("asm"));
    }

    void enter() {
        if (++nesting > Limits.NESTING) {
            throw diagnostics.fatal(
                    Diagnostic.error(
                            in.span(),
                            "the program nests more than " + Limits.NESTING + " levels deep"));
        }
    }

    void leave() {
        nesting--;
    }
}
