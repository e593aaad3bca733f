package dev.quern.front.c.parse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.pp.Preprocessor;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Statement;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;

class ParserTest {
    private static Statement statement(String text) {
        var diagnostics = new Diagnostics();
        Source source = Source.of("test", "void f(void) { " + text + " }");
        List<Token> tokens =
                Preprocessor.run(
                                List.of(source),
                                BuildOptions.NONE,
                                Features.ALL,
                                IncludeResolver.none(),
                                diagnostics)
                        .tokens();
        Declaration function =
                Parser.parse(tokens, "T"::equals, diagnostics).declarations().getFirst();
        assertEquals(List.of(), diagnostics.all());
        return ((Declaration.FunctionDefinition) function).body().items().getLast();
    }

    private static String bracketed(Expression expression) {
        return switch (expression) {
            case Expression.Name name -> name.text();
            case Expression.Parenthesized group -> bracketed(group.inner());
            case Expression.Binary sum ->
                    "[" + bracketed(sum.left()) + sum.operator() + bracketed(sum.right()) + "]";
            case Expression.Assignment store ->
                    "[" + bracketed(store.target()) + "=" + bracketed(store.value()) + "]";
            case Expression.Conditional choice ->
                    "["
                            + bracketed(choice.condition())
                            + "?"
                            + bracketed(choice.then())
                            + ":"
                            + bracketed(choice.otherwise())
                            + "]";
            case Expression.Unary unary ->
                    "[" + unary.span().text() + bracketed(unary.operand()) + "]";
            case Expression.Cast cast -> "[cast " + bracketed(cast.operand()) + "]";
            case Expression.Member member ->
                    "[" + bracketed(member.base()) + "." + member.name() + "]";
            default -> throw new AssertionError(expression);
        };
    }

    @ParameterizedTest
    @CsvSource({
        "a - b - c, [[a-b]-c]",
        "a << b + c * d, [a<<[b+[c*d]]]",
        "a || b && c | d ^ e & f == g < h, [a||[b&&[c|[d^[e&[f==[g<h]]]]]]]",
        "a = b = c ? d : e ? f : g, [a=[b=[c?d:[e?f:g]]]]",
        "-a.x * b, [[-[a.x]]*b]",
        "(T) - a + b, [[cast [-a]]+b]",
        "(U) - a + b, [[U-a]+b]",
        "int T; T * a, [T*a]"
    })
    void operatorsBindAsInC(String text, String tree) {
        assertEquals(tree, bracketed(((Statement.Evaluate) statement(text + ";")).expression()));
    }

    @Test
    void aDeclaratorListsItsStepsFromTheBaseTypeOutwards() {
        var group =
                (Declaration.Group) ((Statement.Declare) statement("T *(*a[2])[3];")).declaration();
        assertEquals(
                List.of(
                        Declarator.Pointer.class,
                        Declarator.Array.class,
                        Declarator.Pointer.class,
                        Declarator.Array.class),
                group.items().getFirst().declarator().derivations().stream()
                        .map(Object::getClass)
                        .toList());
    }

    @Test
    void anElseBelongsToTheNearestIfAndChainsAreFlat() {
        var outer = (Statement.If) statement("if (a) if (b) ; else if (c) ; else ;");
        assertNull(outer.otherwise());
        assertEquals(2, ((Statement.If) outer.arms().getFirst().body()).arms().size());
    }
}
