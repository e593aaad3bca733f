package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Designator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Qualifiers;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.Statement;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.source.Diagnostic;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;

/** Parses declarations, declarators and initialisers (C11 6.7 and 6.9). */
final class DeclarationParser {
    private final Parser parser;
    private final TokenStream in;

    DeclarationParser(Parser parser, TokenStream in) {
        this.parser = parser;
        this.in = in;
    }

    /** A declaration or function definition at file scope. */
    Declaration external() {
        if (in.at(TokenKind.RIGHT_BRACE)) throw in.fail("this '}' closes nothing");
        if (parser.atAssembly())
            return new Declaration.Assembly(new AssemblyParser(parser).statement());
        return declaration(List.of(), true);
    }

    /** A declaration in a block, whose leading attributes have been read. */
    Declaration local(List<Attribute> leading) {
        return declaration(leading, false);
    }

    private Declaration declaration(List<Attribute> leading, boolean fileScope) {
        if (in.keyword() == Keyword.STATIC_ASSERT) return staticAssert();
        int start = in.position();
        Specifiers specifiers = parser.specifiers.specifiers(leading);
        var items = new ArrayList<Declaration.Item>();
        if (!endsWithoutDeclarator(specifiers)) {
            do {
                Declarator declarator = declarator(true);
                parser.names.declare(
                        declarator.name(), specifiers.storage() == Specifiers.Storage.TYPEDEF);
                Declarator.Parameters parameters = declarator.parameters();
                if (parameters != null && items.isEmpty() && in.at(TokenKind.LEFT_BRACE)) {
                    if (!fileScope) throw nestedFunction(declarator, start);
                    parser.function = declarator.name();
                    return new Declaration.FunctionDefinition(
                            specifiers, declarator, body(parameters));
                }
                if (parser.atAssembly())
                    declarator = new AssemblyParser(parser).labelled(declarator);
                items.add(
                        new Declaration.Item(
                                declarator, in.accept(TokenKind.EQUAL) ? initializer() : null));
            } while (in.accept(TokenKind.COMMA));
        }
        in.semicolon("the declaration");
        return new Declaration.Group(specifiers, items);
    }

    /** A struct or enum followed by another type has lost its semicolon. */
    private boolean endsWithoutDeclarator(Specifiers specifiers) {
        if (in.at(TokenKind.SEMICOLON)) return true;
        boolean tagged =
                specifiers.type() instanceof TypeSpecifier.Struct
                        || specifiers.type() instanceof TypeSpecifier.Enumeration;
        return tagged && (in.atEnd() || parser.specifiers.atNextDeclaration());
    }

    private SyntaxError nestedFunction(Declarator declarator, int start) {
        if (in.lacksClosingBrace()) parser.cutShortAt = start;
        String message =
                in.lacksClosingBrace()
                        ? "a '}' is missing before the function '" + declarator.name() + "'"
                        : "a function cannot be defined inside another";
        in.report(Diagnostic.error(declarator.span(), message));
        return new SyntaxError();
    }

    private Statement.Compound body(Declarator.Parameters parameters) {
        int scope = parser.names.mark();
        for (TypeName parameter : parameters.list())
            parser.names.declare(parameter.declarator().name(), false);
        Statement.Compound body = parser.statements.compound();
        parser.names.undo(scope);
        return body;
    }

    /** {@code ^ attributes? (type-name | parameters)? compound} */
    Expression blockLiteral() {
        Span span = in.next().span();
        var ignored = new ArrayList<Attribute>();
        parser.attributes.parseInto(ignored);
        TypeName result = null;
        var parameters = new Declarator.Parameters(List.of(), false, span);
        if (in.at(TokenKind.LEFT_PAREN)) {
            parameters = parameters();
            parser.attributes.parseInto(ignored);
        } else if (!in.at(TokenKind.LEFT_BRACE)) {
            if (!parser.specifiers.atTypeName(0))
                throw in.expected("a block's result type, parameters or body");
            result = typeName();
            Declarator.Parameters written = result.declarator().parameters();
            if (written != null) {
                parameters = written;
                result = new TypeName(result.specifiers(), result.declarator().ofResult());
            }
        }
        return new Expression.BlockLiteral(result, parameters, body(parameters), span);
    }

    /** One declaration in the braces of a struct or union. */
    Declaration member() {
        if (in.keyword() == Keyword.STATIC_ASSERT) return staticAssert();
        Specifiers specifiers = parser.specifiers.specifiers(List.of());
        var items = new ArrayList<Declaration.Item>();
        if (!in.at(TokenKind.SEMICOLON)) {
            do {
                if (!in.at(TokenKind.COLON))
                    items.add(new Declaration.Item(declarator(true), null));
                if (in.at(TokenKind.COLON)) throw in.fail("OpenCL C has no bit-fields");
            } while (in.accept(TokenKind.COMMA));
        }
        // clang only warns if the last member has no semicolon.
        if (!in.at(TokenKind.RIGHT_BRACE)) in.semicolon("the member");
        return new Declaration.Group(specifiers, items);
    }

    /** {@code _Static_assert ( constant-expression (, string)? ) ;} */
    private Declaration staticAssert() {
        Span span = in.next().span();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        Expression condition = parser.expressions.assignment();
        Expression.StringLiteral message =
                in.accept(TokenKind.COMMA) ? parser.expressions.string() : null;
        in.close(TokenKind.RIGHT_PAREN, open);
        in.semicolon("'_Static_assert'");
        return new Declaration.StaticAssert(condition, message, span);
    }

    TypeName typeName() {
        TypeName type = parameter();
        Declarator declarator = type.declarator();
        if (!declarator.name().isEmpty()) {
            in.report(
                    Diagnostic.error(
                            declarator.span(),
                            "unexpected name '" + declarator.name() + "' in a type"));
            throw new SyntaxError();
        }
        return type;
    }

    private TypeName parameter() {
        return new TypeName(parser.specifiers.specifiers(List.of()), declarator(false));
    }

    /** {@code ((* | ^) qualifiers)* (name | '(' declarator ')')? suffix* attributes?} */
    private Declarator declarator(boolean needsName) {
        parser.enter();
        var attributes = new ArrayList<Attribute>();
        var derivations = new ArrayList<Declarator.Derivation>();
        parser.attributes.parseInto(attributes);
        while (in.at(TokenKind.STAR) || in.at(TokenKind.CARET)) {
            Token token = in.next();
            Qualifiers qualifiers = parser.specifiers.qualifiers(attributes);
            // A block is const, and takes no memory, whatever its qualifiers say.
            derivations.add(
                    token.is(TokenKind.STAR)
                            ? new Declarator.Pointer(qualifiers)
                            : new Declarator.Block(token.span()));
        }
        Declarator core = core(needsName);
        derivations.addAll(suffixes(attributes).reversed());
        derivations.addAll(core.derivations());
        if (derivations.size() > Limits.NESTING) {
            throw in.fail("a declarator nests more than " + Limits.NESTING + " levels deep");
        }
        attributes.addAll(core.attributes());
        parser.leave();
        return new Declarator(core.name(), derivations, attributes, core.span());
    }

    private Declarator core(boolean needsName) {
        if (in.at(TokenKind.AMP)) throw in.fail("OpenCL C has no references; use a pointer");
        if (in.at(TokenKind.LEFT_PAREN) && (needsName || !atParameters())) {
            Token open = in.next();
            Declarator inner = declarator(needsName);
            in.close(TokenKind.RIGHT_PAREN, open);
            return inner;
        }
        if (!needsName && !in.isName(0)) return Declarator.empty(in.span());
        Identifier name = in.name("a name");
        return new Declarator(name.text(), List.of(), List.of(), name.span());
    }

    private boolean atParameters() {
        return in.peek(1).is(TokenKind.RIGHT_PAREN) || parser.specifiers.atTypeName(1);
    }

    private List<Declarator.Derivation> suffixes(List<Attribute> attributes) {
        var suffixes = new ArrayList<Declarator.Derivation>();
        while (true) {
            parser.attributes.parseInto(attributes);
            if (in.at(TokenKind.LEFT_BRACKET)) {
                suffixes.add(array(attributes));
            } else if (in.at(TokenKind.LEFT_PAREN)) {
                suffixes.add(parameters());
            } else {
                return suffixes;
            }
        }
    }

    /** {@code [ static? qualifiers static? length? ]} */
    private Declarator.Array array(List<Attribute> attributes) {
        Token open = in.next();
        in.accept(Keyword.STATIC);
        Qualifiers qualifiers = parser.specifiers.qualifiers(attributes);
        in.accept(Keyword.STATIC);
        if (in.at(TokenKind.STAR) && in.peek(1).is(TokenKind.RIGHT_BRACKET))
            throw in.fail("OpenCL C has no arrays of variable length");
        Expression length = in.at(TokenKind.RIGHT_BRACKET) ? null : parser.expressions.assignment();
        in.close(TokenKind.RIGHT_BRACKET, open);
        return new Declarator.Array(length, qualifiers, open.span());
    }

    private Declarator.Parameters parameters() {
        Token open = in.next();
        int scope = parser.names.mark();
        var list = new ArrayList<TypeName>();
        boolean variadic = false;
        if (!in.at(TokenKind.RIGHT_PAREN)) {
            do {
                variadic = in.accept(TokenKind.ELLIPSIS);
                if (variadic) break;
                list.add(parameter());
                parser.names.declare(list.getLast().declarator().name(), false);
            } while (in.accept(TokenKind.COMMA));
        }
        in.close(TokenKind.RIGHT_PAREN, open);
        parser.names.undo(scope);
        return new Declarator.Parameters(list, variadic, open.span());
    }

    private Expression initializer() {
        return in.at(TokenKind.LEFT_BRACE) ? braces() : parser.expressions.assignment();
    }

    /** <code>{ (designators =)? initializer, ... }</code> */
    Expression.Braces braces() {
        parser.enter();
        Token open = in.next();
        var items = new ArrayList<Expression.Item>();
        while (!in.at(TokenKind.RIGHT_BRACE)) {
            items.add(new Expression.Item(designation(), initializer()));
            if (!in.accept(TokenKind.COMMA)) break;
        }
        in.close(TokenKind.RIGHT_BRACE, open);
        parser.leave();
        return new Expression.Braces(items, open.span());
    }

    private List<Designator> designation() {
        if (in.isName(0) && in.peek(1).is(TokenKind.COLON)) {
            // GNU C's older form, 'member: value'.
            Designator member = memberDesignator();
            in.next();
            return List.of(member);
        }
        if (!in.at(TokenKind.DOT) && !in.at(TokenKind.LEFT_BRACKET)) return List.of();
        List<Designator> designators = designators(new ArrayList<>());
        // GNU C lets a lone index go without the '='.
        if (in.at(TokenKind.EQUAL)
                || designators.size() > 1
                || designators.getFirst() instanceof Designator.Member) in.expect(TokenKind.EQUAL);
        return designators;
    }

    Designator memberDesignator() {
        Identifier name = in.name("a member's name");
        return new Designator.Member(name.text(), name.span());
    }

    /** Adds any {@code .member} and {@code [index]} steps to a list, and returns it. */
    List<Designator> designators(List<Designator> list) {
        while (true) {
            if (in.accept(TokenKind.DOT)) {
                list.add(memberDesignator());
            } else if (in.at(TokenKind.LEFT_BRACKET)) {
                Token open = in.next();
                Expression first = parser.expressions.assignment();
                Expression last =
                        in.accept(TokenKind.ELLIPSIS) ? parser.expressions.assignment() : null;
                in.close(TokenKind.RIGHT_BRACKET, open);
                list.add(new Designator.Index(first, last, first.span()));
            } else {
                return list;
            }
        }
    }
}
