package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import java.util.List;

/** Parses {@code __attribute__((...))} and {@code [[...]]}. */
final class AttributeParser {
    private final Parser parser;
    private final TokenStream in;

    AttributeParser(Parser parser, TokenStream in) {
        this.parser = parser;
        this.in = in;
    }

    boolean atAttribute() {
        return in.keyword() == Keyword.ATTRIBUTE
                || (in.at(TokenKind.LEFT_BRACKET) && in.peek(1).is(TokenKind.LEFT_BRACKET));
    }

    /** Adds the attributes that stand here, if any, to a list. */
    void parseInto(List<Attribute> list) {
        while (atAttribute()) {
            boolean gnu = in.accept(Keyword.ATTRIBUTE);
            TokenKind open = gnu ? TokenKind.LEFT_PAREN : TokenKind.LEFT_BRACKET;
            TokenKind close = gnu ? TokenKind.RIGHT_PAREN : TokenKind.RIGHT_BRACKET;
            Token outer = in.expect(open);
            Token inner = in.expect(open);
            do {
                if (in.at(TokenKind.IDENTIFIER)) list.add(attribute());
            } while (in.accept(TokenKind.COMMA));
            in.close(close, inner);
            in.close(close, outer);
        }
    }

    /** {@code _Alignas ( type-name | constant-expression )}, which acts as {@code aligned}. */
    Attribute alignas() {
        Span span = in.next().span();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        Expression value =
                parser.specifiers.atTypeName(0)
                        ? new Expression.Measure(
                                Expression.Dimension.ALIGNOF, parser.declarations.typeName(), span)
                        : parser.expressions.assignment();
        in.close(TokenKind.RIGHT_PAREN, open);
        return new Attribute("aligned", List.of(value), null, span);
    }

    private Attribute attribute() {
        Token token = in.next();
        if (in.accept(TokenKind.COLON)) {
            in.expect(TokenKind.COLON);
            token = in.expect(TokenKind.IDENTIFIER);
        }
        String name = token.withoutUnderscores();
        List<Expression> arguments = List.of();
        TypeName type = null;
        if (in.at(TokenKind.LEFT_PAREN)) {
            if (takesExpressions(name)) {
                arguments = parser.expressions.arguments();
            } else if (name.equals("vec_type_hint")) {
                Token open = in.next();
                type = parser.declarations.typeName();
                in.close(TokenKind.RIGHT_PAREN, open);
            } else {
                in.skipGroup();
            }
        }
        vet(name, token.span());
        return new Attribute(name, arguments, type, token.span());
    }

    private static boolean takesExpressions(String name) {
        return switch (name) {
            case "aligned",
                    "ext_vector_type",
                    "vector_size",
                    "address_space",
                    "reqd_work_group_size",
                    "work_group_size_hint",
                    "intel_reqd_sub_group_size",
                    "opencl_unroll_hint" ->
                    true;
            default -> false;
        };
    }

    /** Refuses attributes whose meaning cannot be ignored, and warns of unknown ones. */
    private void vet(String name, Span span) {
        switch (name) {
            case "mode",
                    "cleanup",
                    "alias",
                    "transparent_union",
                    "matrix_type",
                    "constructor",
                    "destructor",
                    "enable_if" ->
                    parser.diagnostics.error(span, "the attribute '" + name + "' is not supported");
            case "packed",
                    "overloadable",
                    "always_inline",
                    "noinline",
                    "vec_type_hint",
                    "gnu_inline",
                    "const",
                    "pure",
                    "unused",
                    "maybe_unused",
                    "used",
                    "weak",
                    "convergent",
                    "noduplicate",
                    "nothrow",
                    "noreturn",
                    "fallthrough",
                    "flatten",
                    "hot",
                    "cold",
                    "deprecated",
                    "nonnull",
                    "warn_unused_result",
                    "nodiscard",
                    "format",
                    "visibility",
                    "may_alias",
                    "optnone",
                    "nodebug",
                    "nosvm",
                    "endian",
                    "annotate",
                    "align_value",
                    "assume_aligned",
                    "internal_linkage",
                    "noescape",
                    "likely",
                    "unlikely",
                    "amdgpu_flat_work_group_size",
                    "amdgpu_waves_per_eu",
                    "amdgpu_num_sgpr",
                    "amdgpu_num_vgpr" -> {}
            default -> {
                if (!takesExpressions(name))
                    parser.diagnostics.warning(
                            Warning.UNKNOWN_ATTRIBUTE,
                            span,
                            "unknown attribute '" + name + "' ignored");
            }
        }
    }
}
