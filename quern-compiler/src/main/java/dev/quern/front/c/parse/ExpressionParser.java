package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Operator;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Expression.Dimension;
import dev.quern.front.c.syntax.Expression.Prefix;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.source.Diagnostic;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;

/** Parses expressions (C11 6.5). */
final class ExpressionParser {
    private final Parser parser;
    private final TokenStream in;
    private int openExpressions;
    private int operators;

    ExpressionParser(Parser parser, TokenStream in) {
        this.parser = parser;
        this.in = in;
    }

    /** {@code assignment (, assignment)*} */
    Expression expression() {
        Expression first = assignment();
        if (!in.at(TokenKind.COMMA)) return first;
        Span span = in.span();
        var items = new ArrayList<Expression>();
        items.add(first);
        while (in.accept(TokenKind.COMMA)) items.add(assignment());
        return new Expression.Comma(items, span);
    }

    Expression assignment() {
        if (openExpressions++ == 0) operators = 0;
        try {
            Expression target = conditional();
            Operator operator = Operator.ofAssignment(in.peek().kind());
            if (operator == null && !in.at(TokenKind.EQUAL)) return target;
            Span span = operatorToken().span();
            return new Expression.Assignment(operator, target, assignment(), span);
        } finally {
            openExpressions--;
        }
    }

    /**
     * Takes an operator. Their number bounds the depth of the tree, which later stages recurse on.
     */
    private Token operatorToken() {
        if (++operators > Limits.OPERATORS) {
            throw parser.diagnostics.fatal(
                    Diagnostic.error(
                            in.span(),
                            "an expression has more than " + Limits.OPERATORS + " operators"));
        }
        return in.next();
    }

    private Expression conditional() {
        Expression condition = binary(1);
        if (!in.at(TokenKind.QUESTION)) return condition;
        Token question = operatorToken();
        Expression then = in.at(TokenKind.COLON) ? null : expression();
        in.close(TokenKind.COLON, question);
        return new Expression.Conditional(condition, then, conditional(), question.span());
    }

    private Expression binary(int minimumPrecedence) {
        Expression left = unary();
        while (true) {
            Operator operator = Operator.of(in.peek().kind());
            if (operator == null || operator.precedence() < minimumPrecedence) return left;
            Span span = operatorToken().span();
            left = new Expression.Binary(operator, left, binary(operator.precedence() + 1), span);
        }
    }

    /** A unary expression or a cast. */
    private Expression unary() {
        parser.enter();
        Expression result =
                switch (in.peek().kind()) {
                    case PLUS -> prefix(Prefix.PLUS);
                    case MINUS -> prefix(Prefix.NEGATE);
                    case TILDE -> prefix(Prefix.COMPLEMENT);
                    case BANG -> prefix(Prefix.NOT);
                    case AMP -> prefix(Prefix.ADDRESS);
                    case STAR -> prefix(Prefix.DEREFERENCE);
                    case PLUS_PLUS, MINUS_MINUS -> {
                        Token token = in.next();
                        yield new Expression.Increment(
                                stepOperator(token), false, unary(), token.span());
                    }
                    case LEFT_PAREN ->
                            atParenthesizedType() || atCastToUnknownType()
                                    ? cast()
                                    : postfix(parenthesized());
                    case IDENTIFIER -> word();
                    default -> postfix(literal());
                };
        parser.leave();
        return result;
    }

    private Expression prefix(Prefix operator) {
        Span span = in.next().span();
        return new Expression.Unary(operator, unary(), span);
    }

    private boolean atParenthesizedType() {
        return in.at(TokenKind.LEFT_PAREN) && parser.specifiers.atTypeName(1);
    }

    /** Whether this is {@code (name) operand}, which only a misspelt type explains. */
    private boolean atCastToUnknownType() {
        return in.isName(1)
                && in.peek(2).is(TokenKind.RIGHT_PAREN)
                && (in.isName(3) || in.peek(3).is(TokenKind.NUMBER))
                && !parser.isDeclared(in.peek(1).text());
    }

    private TypeName parenthesizedType() {
        Token open = in.next();
        TypeName type = parser.declarations.typeName();
        in.close(TokenKind.RIGHT_PAREN, open);
        return type;
    }

    private Expression cast() {
        Span span = in.span();
        TypeName type = parenthesizedType();
        return in.at(TokenKind.LEFT_BRACE)
                ? compoundLiteral(type, span)
                : new Expression.Cast(type, unary(), span);
    }

    private Expression compoundLiteral(TypeName type, Span span) {
        return postfix(new Expression.CompoundLiteral(type, parser.declarations.braces(), span));
    }

    private Expression parenthesized() {
        Token open = in.next();
        Expression result =
                in.at(TokenKind.LEFT_BRACE)
                        ? new Expression.StatementExpression(
                                parser.statements.compound(), open.span())
                        : new Expression.Parenthesized(expression(), open.span());
        in.close(TokenKind.RIGHT_PAREN, open);
        return result;
    }

    private Expression literal() {
        Token token = in.peek();
        return switch (token.kind()) {
            case NUMBER -> new Expression.Numeral(in.next().text(), token.span());
            case CHARACTER -> new Expression.CharacterLiteral(in.next().text(), token.span());
            case STRING -> string();
            case CARET -> parser.declarations.blockLiteral();
            case AMP_AMP -> throw in.fail("OpenCL C cannot take the address of a label");
            default -> throw in.expected("an expression");
        };
    }

    Expression.StringLiteral string() {
        Span span = in.span();
        if (!in.at(TokenKind.STRING)) throw in.expected("a string");
        var pieces = new ArrayList<String>();
        while (in.at(TokenKind.STRING)) pieces.add(in.next().text());
        return new Expression.StringLiteral(pieces, span);
    }

    /** An expression that starts with a name or a keyword. */
    private Expression word() {
        Keyword keyword = in.keyword();
        return switch (keyword) {
            case NONE, TRUE, FALSE -> {
                if (in.peek(1).is(TokenKind.CHARACTER) || in.peek(1).is(TokenKind.STRING))
                    rejectWidePrefix();
                Token token = in.next();
                yield postfix(new Expression.Name(token.text(), token.span()));
            }
            case SIZEOF -> measure(Dimension.SIZEOF);
            case ALIGNOF -> measure(Dimension.ALIGNOF);
            case VEC_STEP -> measure(Dimension.VEC_STEP);
            case VECTOR_ELEMENTS -> measure(Dimension.VECTOR_ELEMENTS);
            case OFFSETOF, ASTYPE, BIT_CAST, CONVERTVECTOR, TYPES_COMPATIBLE, GENERIC_SELECTION ->
                    postfix(callWithTypes(keyword));
            case EXTENSION -> {
                in.next();
                yield unary();
            }
            default -> throw in.expected("an expression");
        };
    }

    private void rejectWidePrefix() {
        if (List.of("L", "u", "U", "u8").contains(in.peek().text()))
            throw in.fail("wide characters and strings are not supported");
    }

    private Expression measure(Dimension dimension) {
        Span span = in.next().span();
        Expression operand;
        if (atParenthesizedType()) {
            TypeName type = parenthesizedType();
            if (!in.at(TokenKind.LEFT_BRACE) && !in.at(TokenKind.LEFT_PAREN))
                return new Expression.Measure(dimension, type, span);
            operand =
                    in.at(TokenKind.LEFT_BRACE)
                            ? compoundLiteral(type, span)
                            : new Expression.Cast(type, unary(), span);
        } else {
            operand = unary();
        }
        Specifiers typeOf = Specifiers.of(new TypeSpecifier.TypeOfExpression(operand), span);
        return new Expression.Measure(
                dimension, new TypeName(typeOf, Declarator.empty(span)), span);
    }

    /** The forms that look like calls but have types among their arguments. */
    private Expression callWithTypes(Keyword keyword) {
        DeclarationParser declarations = parser.declarations;
        Span span = in.next().span();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        Expression result;
        if (keyword == Keyword.OFFSETOF || keyword == Keyword.TYPES_COMPATIBLE) {
            TypeName type = declarations.typeName();
            in.expect(TokenKind.COMMA);
            result =
                    keyword == Keyword.OFFSETOF
                            ? new Expression.OffsetOf(
                                    type,
                                    declarations.designators(
                                            new ArrayList<>(
                                                    List.of(declarations.memberDesignator()))),
                                    span)
                            : new Expression.SameType(type, declarations.typeName(), span);
        } else if (keyword == Keyword.BIT_CAST) {
            TypeName type = declarations.typeName();
            in.expect(TokenKind.COMMA);
            result = new Expression.Retype(true, assignment(), type, span);
        } else {
            Expression operand = assignment();
            in.expect(TokenKind.COMMA);
            result =
                    keyword == Keyword.GENERIC_SELECTION
                            ? new Expression.Generic(operand, associations(), span)
                            : new Expression.Retype(
                                    keyword == Keyword.ASTYPE,
                                    operand,
                                    declarations.typeName(),
                                    span);
        }
        in.close(TokenKind.RIGHT_PAREN, open);
        return result;
    }

    private List<Expression.Association> associations() {
        var list = new ArrayList<Expression.Association>();
        do {
            TypeName type = in.accept(Keyword.DEFAULT) ? null : parser.declarations.typeName();
            in.expect(TokenKind.COLON);
            list.add(new Expression.Association(type, assignment()));
        } while (in.accept(TokenKind.COMMA));
        return list;
    }

    private Expression postfix(Expression primary) {
        Expression result = primary;
        while (true) {
            switch (in.peek().kind()) {
                case LEFT_BRACKET -> {
                    Token open = operatorToken();
                    result = new Expression.Index(result, expression(), open.span());
                    in.close(TokenKind.RIGHT_BRACKET, open);
                }
                case LEFT_PAREN -> result = new Expression.Call(result, arguments(), result.span());
                case DOT, ARROW -> {
                    boolean arrow = operatorToken().is(TokenKind.ARROW);
                    Identifier name = in.name("a member's name");
                    result = new Expression.Member(result, arrow, name.text(), name.span());
                }
                case PLUS_PLUS, MINUS_MINUS -> {
                    Token token = operatorToken();
                    result =
                            new Expression.Increment(
                                    stepOperator(token), true, result, token.span());
                }
                default -> {
                    return result;
                }
            }
        }
    }

    /** {@code ( (assignment, ...)? )} */
    List<Expression> arguments() {
        Token open = operatorToken();
        var list = new ArrayList<Expression>();
        if (!in.at(TokenKind.RIGHT_PAREN)) {
            do {
                list.add(assignment());
            } while (in.accept(TokenKind.COMMA));
        }
        in.close(TokenKind.RIGHT_PAREN, open);
        return list;
    }

    private static Operator stepOperator(Token token) {
        return token.is(TokenKind.PLUS_PLUS) ? Operator.ADD : Operator.SUBTRACT;
    }
}
