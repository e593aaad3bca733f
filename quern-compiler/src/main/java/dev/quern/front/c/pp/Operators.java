package dev.quern.front.c.pp;

import dev.quern.builtin.table.Builtins;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;
import dev.quern.source.Diagnostics;

import java.util.List;

/** The dynamic macros, such as {@code __LINE__}, and the {@code __has_} operators. */
final class Operators {
    private final Includes includes;
    private final Features features;
    private final LanguageVersion version;
    private final Diagnostics diagnostics;
    private int counter;

    Operators(
            Includes includes,
            Features features,
            LanguageVersion version,
            Diagnostics diagnostics) {
        this.includes = includes;
        this.features = features;
        this.version = version;
        this.diagnostics = diagnostics;
    }

    static boolean isOperator(String name) {
        return switch (name) {
            case "__LINE__",
                    "__FILE__",
                    "__FILE_NAME__",
                    "__COUNTER__",
                    "__INCLUDE_LEVEL__",
                    "__has_include",
                    "__has_feature",
                    "__has_extension",
                    "__has_attribute",
                    "__has_c_attribute",
                    "__has_declspec_attribute",
                    "__has_builtin",
                    "__has_warning" ->
                    true;
            default -> false;
        };
    }

    /** The token that replaces {@code name}; an operand is read from the expander. */
    Token evaluate(Token name, Expander expander) {
        String file = name.span().file();
        return switch (name.text()) {
            case "__LINE__" -> number(name, name.span().line());
            case "__COUNTER__" -> number(name, counter++);
            case "__INCLUDE_LEVEL__" -> number(name, includes.depth());
            case "__FILE__" -> string(name, file);
            case "__FILE_NAME__" ->
                    string(name, file.substring(Includes.directoryOf(file).length()));
            default -> number(name, test(name, expander) ? 1 : 0);
        };
    }

    static Token number(Token at, int value) {
        return new Token(TokenKind.NUMBER, Integer.toString(value), at.span(), at.flags());
    }

    private static Token string(Token at, String value) {
        return new Token(
                TokenKind.STRING, '"' + Spellings.escape(value) + '"', at.span(), at.flags());
    }

    private boolean test(Token operator, Expander expander) {
        List<Token> operand = expander.parenthesized();
        if (operand.isEmpty()) {
            diagnostics.error(
                    operator.span(), "'" + operator + "' needs an operand in parentheses");
            return false;
        }
        Token name = operand.getLast();
        return switch (operator.text()) {
            case "__has_include" -> includes.exists(operator.span(), operand, expander);
            case "__has_feature", "__has_extension" -> hasFeature(name.withoutUnderscores());
            case "__has_attribute" -> hasAttribute(name.withoutUnderscores());
            case "__has_builtin" ->
                    new Builtins(features, version, false).hasFromClang(name.text());
            default -> false;
        };
    }

    private boolean hasFeature(String name) {
        return switch (name) {
            case "blocks" -> version.number() >= 200;
            case "attribute_overloadable",
                    "attribute_ext_vector_type",
                    "c_alignas",
                    "c_alignof",
                    "c_static_assert",
                    "c_generic_selections" ->
                    true;
            default -> false;
        };
    }

    private static boolean hasAttribute(String name) {
        return switch (name) {
            case "aligned",
                    "packed",
                    "overloadable",
                    "always_inline",
                    "noinline",
                    "unused",
                    "const",
                    "pure",
                    "ext_vector_type",
                    "reqd_work_group_size",
                    "work_group_size_hint",
                    "vec_type_hint",
                    "intel_reqd_sub_group_size",
                    "opencl_unroll_hint" ->
                    true;
            default -> false;
        };
    }
}
