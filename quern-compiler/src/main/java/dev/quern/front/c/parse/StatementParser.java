package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Statement;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Parses statements (C11 6.8). */
final class StatementParser {
    private final Parser parser;
    private final TokenStream in;
    private final LayoutWarnings layout;

    StatementParser(Parser parser, TokenStream in) {
        this.parser = parser;
        this.in = in;
        layout = new LayoutWarnings(in, parser.diagnostics);
    }

    Statement.Compound compound() {
        Token open = in.expect(TokenKind.LEFT_BRACE);
        int scope = parser.names.mark();
        var items = new ArrayList<Statement>();
        while (true) {
            for (Declaration pragma : parser.pragmas.takeDeclarations())
                items.add(new Statement.Declare(pragma));
            if (in.at(TokenKind.RIGHT_BRACE) || in.atEnd() || parser.cutShortAt >= 0) break;
            Parser.Checkpoint start = parser.checkpoint();
            try {
                items.add(statement());
            } catch (SyntaxError reported) {
                parser.recover(start);
            }
        }
        parser.names.undo(scope);
        if (in.atEnd()) {
            in.report(Diagnostic.error(open.span(), "this '{' is never closed"));
            return new Statement.Compound(items, in.span());
        }
        return new Statement.Compound(items, parser.cutShortAt >= 0 ? in.span() : in.next().span());
    }

    /** A statement or a declaration. */
    private Statement statement() {
        parser.enter();
        Statement result = atLabel() ? labeled() : unlabeled();
        parser.leave();
        return result;
    }

    /** The statement that an {@code if}, loop or {@code switch} governs. */
    private Statement body() {
        Span span = in.span();
        Statement body = statement();
        if (body instanceof Statement.Declare) {
            parser.diagnostics.error(span, "a declaration here needs braces around it");
        }
        return body;
    }

    /** The same, after the condition of the {@code if}, {@code for} or {@code while} given. */
    private Statement bodyOf(Token keyword) {
        Token close = in.peek(-1);
        Token first = in.peek();
        Statement body = body();
        if (!(body instanceof Statement.Compound)) layout.unbraced(keyword, close, first, body);
        return body;
    }

    private boolean atLabel() {
        return in.keyword() == Keyword.CASE
                || in.keyword() == Keyword.DEFAULT
                || (in.isName(0) && in.peek(1).is(TokenKind.COLON));
    }

    private Statement labeled() {
        var labels = new ArrayList<Statement.Label>();
        while (atLabel()) {
            labels.add(label());
            in.expect(TokenKind.COLON);
        }
        return new Statement.Labeled(
                labels, in.at(TokenKind.RIGHT_BRACE) ? new Statement.Empty() : unlabeled());
    }

    private Statement.Label label() {
        Span span = in.span();
        if (in.accept(Keyword.DEFAULT)) return new Statement.DefaultLabel(span);
        if (!in.accept(Keyword.CASE)) return new Statement.NamedLabel(in.name("a label"));
        Expression first = parser.expressions.assignment();
        Expression last = in.accept(TokenKind.ELLIPSIS) ? parser.expressions.assignment() : null;
        return new Statement.CaseLabel(first, last, span);
    }

    private Statement unlabeled() {
        List<Attribute> attributes = List.of();
        if (parser.attributes.atAttribute()) {
            attributes = new ArrayList<>();
            parser.attributes.parseInto(attributes);
        }
        Statement.Unroll unroll = unrollRequest(attributes);
        Keyword keyword = in.keyword();
        if (keyword == Keyword.FOR || keyword == Keyword.WHILE || keyword == Keyword.DO)
            return loop(unroll);
        if (unroll != null)
            parser.diagnostics.error(
                    unroll.span(), "a request to unroll must come just before a loop");
        return switch (keyword) {
            case IF -> ifChain();
            case SWITCH -> {
                Span span = in.next().span();
                yield new Statement.Switch(parenthesized(), body(), span);
            }
            case GOTO, BREAK, CONTINUE, RETURN -> jump(keyword);
            case LOCAL_LABEL -> localLabels();
            case ELSE -> throw in.fail("this 'else' follows no 'if'");
            default -> in.at(TokenKind.LEFT_BRACE) ? compound() : simple(attributes);
        };
    }

    private Statement.@Nullable Unroll unrollRequest(List<Attribute> attributes) {
        Statement.Unroll pragma = parser.pragmas.takeUnroll();
        Attribute hint = Attribute.find(attributes, "opencl_unroll_hint");
        if (hint == null) return pragma;
        return new Statement.Unroll(
                hint.arguments().isEmpty() ? null : hint.arguments().getFirst(), hint.span());
    }

    /** An empty statement, a declaration or an expression, with its semicolon. */
    private Statement simple(List<Attribute> attributes) {
        if (in.accept(TokenKind.SEMICOLON)) return new Statement.Empty();
        in.accept(Keyword.EXTENSION);
        if (in.peek().is("__block") && !parser.isDeclared("__block"))
            throw in.fail("OpenCL C has no '__block' variables; capture a pointer instead");
        if (parser.atAssembly()) return new AssemblyParser(parser).statement();
        if (in.keyword() == Keyword.STATIC_ASSERT || parser.specifiers.atTypeName(0)) {
            return new Statement.Declare(parser.declarations.local(attributes));
        }
        Expression expression = parser.expressions.expression();
        in.semicolon("the expression");
        return new Statement.Evaluate(expression);
    }

    private Statement localLabels() {
        in.next();
        var names = new ArrayList<Identifier>();
        do {
            names.add(in.name("a label"));
        } while (in.accept(TokenKind.COMMA));
        in.semicolon("the labels");
        return new Statement.LocalLabels(names);
    }

    /** {@code ( expression )} */
    Expression parenthesized() {
        Token open = in.expect(TokenKind.LEFT_PAREN);
        Expression condition = parser.expressions.expression();
        in.close(TokenKind.RIGHT_PAREN, open);
        return condition;
    }

    private Statement ifChain() {
        var arms = new ArrayList<Statement.Arm>();
        while (in.keyword() == Keyword.IF) {
            Token keyword = in.next();
            arms.add(new Statement.Arm(parenthesized(), bodyOf(keyword)));
            if (!in.accept(Keyword.ELSE)) return new Statement.If(arms, null);
        }
        return new Statement.If(arms, body());
    }

    private Statement loop(Statement.@Nullable Unroll unroll) {
        Token keyword = in.peek();
        Span span = keyword.span();
        if (in.accept(Keyword.WHILE))
            return new Statement.Loop(
                    null, parenthesized(), null, bodyOf(keyword), true, unroll, span);
        if (in.accept(Keyword.FOR)) return forLoop(unroll, keyword);
        in.next();
        Statement body = body();
        if (!in.accept(Keyword.WHILE)) throw in.expected("'while' after the body of 'do'");
        Expression condition = parenthesized();
        in.semicolon("the loop");
        return new Statement.Loop(null, condition, null, body, false, unroll, span);
    }

    private Statement forLoop(Statement.@Nullable Unroll unroll, Token keyword) {
        int scope = parser.names.mark();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        Statement setup = simple(List.of());
        Expression condition = in.at(TokenKind.SEMICOLON) ? null : parser.expressions.expression();
        in.expect(TokenKind.SEMICOLON);
        Expression step = in.at(TokenKind.RIGHT_PAREN) ? null : parser.expressions.expression();
        in.close(TokenKind.RIGHT_PAREN, open);
        Statement body = bodyOf(keyword);
        parser.names.undo(scope);
        return new Statement.Loop(setup, condition, step, body, true, unroll, keyword.span());
    }

    private Statement jump(Keyword keyword) {
        Token token = in.next();
        Statement jump =
                switch (keyword) {
                    case GOTO -> new Statement.Goto(in.name("a label"));
                    case BREAK -> new Statement.Break(token.span());
                    case CONTINUE -> new Statement.Continue(token.span());
                    default -> {
                        boolean bare = in.at(TokenKind.SEMICOLON) || in.at(TokenKind.RIGHT_BRACE);
                        yield new Statement.Return(
                                bare ? null : parser.expressions.expression(), token.span());
                    }
                };
        in.semicolon("the statement");
        return jump;
    }
}
