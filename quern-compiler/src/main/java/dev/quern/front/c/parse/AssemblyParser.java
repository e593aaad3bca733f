package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Statement;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;

/** Parses GNU C's {@code asm}, as a statement and as the label of a declaration. */
final class AssemblyParser {
    private final Parser parser;
    private final TokenStream in;

    AssemblyParser(Parser parser) {
        this.parser = parser;
        in = parser.in;
    }

    /** {@code asm qualifier* ( string (: outputs (: inputs (: clobbers (: labels)?)?)?)? ) ;} */
    Statement.Assembly statement() {
        Span span = in.next().span();
        while (in.keyword() == Keyword.VOLATILE
                || in.keyword() == Keyword.INLINE
                || in.keyword() == Keyword.GOTO) in.next();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        Expression.StringLiteral template = parser.expressions.string();
        List<Statement.Operand> outputs = operands();
        List<Statement.Operand> inputs = operands();
        var clobbers = new ArrayList<Expression.StringLiteral>();
        for (boolean more = startsList(); more; more = in.accept(TokenKind.COMMA))
            clobbers.add(parser.expressions.string());
        var labels = new ArrayList<Identifier>();
        for (boolean more = startsList(); more; more = in.accept(TokenKind.COMMA))
            labels.add(in.name("a label"));
        in.close(TokenKind.RIGHT_PAREN, open);
        in.semicolon("the assembly");
        return new Statement.Assembly(template, outputs, inputs, clobbers, labels, span);
    }

    /** Takes the colon before a list, and says whether the list has any items. */
    private boolean startsList() {
        return in.accept(TokenKind.COLON)
                && !in.at(TokenKind.COLON)
                && !in.at(TokenKind.RIGHT_PAREN);
    }

    private List<Statement.Operand> operands() {
        var operands = new ArrayList<Statement.Operand>();
        for (boolean more = startsList(); more; more = in.accept(TokenKind.COMMA)) {
            String name = "";
            if (in.at(TokenKind.LEFT_BRACKET)) {
                Token open = in.next();
                name = in.name("an operand's name").text();
                in.close(TokenKind.RIGHT_BRACKET, open);
            }
            operands.add(
                    new Statement.Operand(
                            name, parser.expressions.string(), parser.statements.parenthesized()));
        }
        return operands;
    }

    /** Adds the {@code asm ( string ) attributes?} that follows a declarator to its attributes. */
    Declarator labelled(Declarator declarator) {
        Span span = in.next().span();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        var attributes = new ArrayList<>(declarator.attributes());
        attributes.add(
                new Attribute(
                        Attribute.ASM_LABEL, List.of(parser.expressions.string()), null, span));
        in.close(TokenKind.RIGHT_PAREN, open);
        parser.attributes.parseInto(attributes);
        return new Declarator(
                declarator.name(), declarator.derivations(), attributes, declarator.span());
    }
}
