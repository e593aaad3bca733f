package dev.quern.front.c.parse;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.ForeignWords;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Qualifiers;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Parses declaration specifiers, with the structs, unions and enums in them (C11 6.7.1 to 6.7.5).
 */
final class SpecifierParser {
    private final Parser parser;
    private final TokenStream in;

    SpecifierParser(Parser parser, TokenStream in) {
        this.parser = parser;
        this.in = in;
    }

    /**
     * Whether a type starts at a token. An unknown name counts if only a type could stand there.
     */
    boolean atTypeName(int ahead) {
        if (in.keyword(ahead).role() != Keyword.Role.OTHER) return true;
        if (!in.isName(ahead)) return false;
        String name = in.peek(ahead).text();
        if (parser.isType(name)) return true;
        return !parser.isDeclared(name) && (name.equals("typeof") || looksLikeType(ahead));
    }

    private boolean looksLikeType(int ahead) {
        Token next = in.peek(ahead + 1);
        if (in.isName(ahead + 1) || in.keyword(ahead + 1).role() == Keyword.Role.QUALIFIER) {
            return !in.peek(ahead).is("asm");
        }
        if (in.peek(ahead).is("pipe")) return in.keyword(ahead + 1).role() != Keyword.Role.OTHER;
        if (in.keyword(ahead + 1).role() == Keyword.Role.TYPE) return true;
        if (!next.is(TokenKind.STAR)) return false;
        TokenKind third = in.peek(ahead + 3).kind();
        return in.peek(ahead + 2).is(TokenKind.RIGHT_PAREN)
                || (in.isName(ahead + 2)
                        && (third == TokenKind.EQUAL
                                || (ahead == 0 && third == TokenKind.SEMICOLON)));
    }

    /** Whether a second type follows, which means that a semicolon is missing. */
    boolean atNextDeclaration() {
        int ahead = 0;
        while (in.keyword(ahead).role() == Keyword.Role.SPECIFIER
                || in.keyword(ahead).role() == Keyword.Role.QUALIFIER) ahead++;
        return atKnownType(ahead);
    }

    /** Whether a token is a type, and not a type's name that is being declared anew. */
    private boolean atKnownType(int ahead) {
        if (!in.isName(ahead)) return in.keyword(ahead).role() == Keyword.Role.TYPE;
        return parser.isType(in.peek(ahead).text())
                && (in.isName(ahead + 1) || in.peek(ahead + 1).is(TokenKind.STAR));
    }

    /** Parses specifiers, of which the given attributes have been read already. */
    Specifiers specifiers(List<Attribute> leading) {
        var collector = new Collector(leading);
        boolean more = true;
        while (more) more = collector.takeOne();
        return collector.finish();
    }

    /** Qualifiers after a {@code *} or {@code [}. Attributes among them join the list. */
    Qualifiers qualifiers(List<Attribute> attributes) {
        Qualifiers result = Qualifiers.NONE;
        while (true) {
            parser.attributes.parseInto(attributes);
            if (in.keyword().role() != Keyword.Role.QUALIFIER) return result;
            result = addQualifier(result);
        }
    }

    private Qualifiers addQualifier(Qualifiers old) {
        Keyword keyword = in.keyword();
        Span span = in.next().span();
        return switch (keyword) {
            case CONST -> new Qualifiers(old.flags() | QualType.CONST, old.space());
            case VOLATILE -> new Qualifiers(old.flags() | QualType.VOLATILE, old.space());
            case RESTRICT -> new Qualifiers(old.flags() | QualType.RESTRICT, old.space());
            case GLOBAL -> addSpace(old, AddressSpace.GLOBAL, span);
            case LOCAL -> addSpace(old, AddressSpace.LOCAL, span);
            case CONSTANT -> addSpace(old, AddressSpace.CONSTANT, span);
            case PRIVATE -> addSpace(old, AddressSpace.PRIVATE, span);
            default -> addSpace(old, AddressSpace.GENERIC, span);
        };
    }

    private Qualifiers addSpace(Qualifiers old, AddressSpace space, Span span) {
        AddressSpace earlier = old.space();
        if (earlier == null || earlier == space) return new Qualifiers(old.flags(), space);
        parser.diagnostics.error(
                span, "a type cannot be both " + earlier.keyword() + " and " + space.keyword());
        return old;
    }

    /** The specifiers read so far. */
    private final class Collector {
        private final Span start = in.span();
        private final int startPosition = in.position();
        private final List<Attribute> attributes;
        private final BasicTypeWords words = new BasicTypeWords();
        private Specifiers.Storage storage = Specifiers.Storage.NONE;
        private Qualifiers qualifiers = Qualifiers.NONE;
        private @Nullable TypeSpecifier type;
        private @Nullable Access access;
        private boolean inline;
        private boolean kernel;
        private boolean pipe;
        private boolean hasUnknownWord;

        Collector(List<Attribute> leading) {
            attributes = new ArrayList<>(leading);
        }

        boolean takeOne() {
            parser.attributes.parseInto(attributes);
            if (type != null || !words.isEmpty()) {
                if (atKeywordAsName())
                    throw in.fail(
                            "'" + in.peek() + "' is a keyword of OpenCL C and cannot be a name");
                if (definesTag() && atNextDeclaration()) return false;
            }
            switch (in.keyword().role()) {
                case QUALIFIER -> qualifiers = addQualifier(qualifiers);
                case SPECIFIER -> takeSpecifier();
                case TYPE -> {
                    return takeTypeKeyword();
                }
                case OTHER -> {
                    return in.accept(Keyword.EXTENSION) || takeTypeName();
                }
            }
            return true;
        }

        private boolean atKeywordAsName() {
            TokenKind next = in.peek(1).kind();
            boolean declares = next == TokenKind.EQUAL || next == TokenKind.SEMICOLON;
            return switch (in.keyword()) {
                case GLOBAL, LOCAL, CONSTANT, PRIVATE, GENERIC -> declares;
                case HALF, KERNEL ->
                        declares
                                || next == TokenKind.COMMA
                                || next == TokenKind.RIGHT_PAREN
                                || next == TokenKind.LEFT_BRACKET;
                default -> false;
            };
        }

        private boolean definesTag() {
            return (type instanceof TypeSpecifier.Struct struct && struct.members() != null)
                    || (type instanceof TypeSpecifier.Enumeration enumeration
                            && enumeration.enumerators() != null);
        }

        private void takeSpecifier() {
            Keyword keyword = in.keyword();
            if (keyword == Keyword.ALIGNAS) {
                attributes.add(parser.attributes.alignas());
                return;
            }
            Token token = in.next();
            switch (keyword) {
                case TYPEDEF -> setStorage(Specifiers.Storage.TYPEDEF, token);
                case EXTERN -> setStorage(Specifiers.Storage.EXTERN, token);
                case STATIC -> setStorage(Specifiers.Storage.STATIC, token);
                case AUTO_OR_REGISTER ->
                        parser.diagnostics.error(
                                token.span(),
                                "OpenCL C has no storage class '" + token.text() + "'");
                case READ_ONLY -> setAccess(Access.READ_ONLY, token);
                case WRITE_ONLY -> setAccess(Access.WRITE_ONLY, token);
                case READ_WRITE -> setAccess(Access.READ_WRITE, token);
                case INLINE -> inline = true;
                case KERNEL -> kernel = true;
                default -> {}
            }
        }

        private void setStorage(Specifiers.Storage value, Token token) {
            if (storage == Specifiers.Storage.NONE || storage == value) {
                storage = value;
            } else {
                parser.diagnostics.error(token.span(), "a declaration has only one storage class");
            }
        }

        private void setAccess(Access value, Token token) {
            if (access != null && access != value) {
                parser.diagnostics.error(token.span(), "an image has only one access qualifier");
            }
            access = value;
        }

        /** A second type is left alone: it most likely starts the next declaration. */
        private boolean takeTypeKeyword() {
            if (type != null) return false;
            Keyword keyword = in.keyword();
            switch (keyword) {
                case UNSUPPORTED_TYPE ->
                        throw in.fail("'" + in.peek().text() + "' is not supported");
                case STRUCT, UNION, ENUM, TYPEOF, AUTO_TYPE -> {
                    if (!words.isEmpty()) return false;
                    type = compoundSpecifier(keyword);
                }
                default -> {
                    words.add(keyword);
                    in.next();
                }
            }
            return true;
        }

        private boolean takeTypeName() {
            if (type != null || !words.isEmpty() || !in.isName(0)) return false;
            String name = in.peek().text();
            if (!parser.isType(name)) {
                if (name.equals("typeof") && in.peek(1).is(TokenKind.LEFT_PAREN)) {
                    type = typeOf();
                    return true;
                }
                if (name.equals("pipe") && atTypeName(1)) {
                    in.next();
                    pipe = true;
                    return true;
                }
                if (atKnownType(1) || ForeignWords.contains(name)) return skipUnknownWord();
                TokenKind next = in.peek(1).kind();
                if (next != TokenKind.IDENTIFIER
                        && next != TokenKind.STAR
                        && next != TokenKind.RIGHT_PAREN) return false;
            }
            type = new TypeSpecifier.Named(in.name("a type"));
            return true;
        }

        /** Passes over a misspelt qualifier or a macro that was never defined. */
        private boolean skipUnknownWord() {
            Token word = in.peek();
            Diagnostic error =
                    Diagnostic.error(word.span(), "unknown word '" + word + "' in a declaration");
            in.report(ForeignWords.explain(error, word.text(), Keyword.specifierSpellings()));
            in.next();
            if (!atNextDeclaration()) throw new SyntaxError();
            hasUnknownWord = true;
            return true;
        }

        Specifiers finish() {
            TypeSpecifier result =
                    hasUnknownWord ? new TypeSpecifier.Basic(SpecialType.ERROR) : type;
            if (result == null && words.isEmpty()) {
                if (in.position() == startPosition || !in.isName(0)) throw in.expected("a type");
                in.report(
                        Diagnostic.error(
                                in.span(),
                                "'" + in.peek().text() + "' is declared without a type"));
                result = new TypeSpecifier.Basic(SpecialType.ERROR);
            } else if (result == null) {
                result = new TypeSpecifier.Basic(words.resolve(start, parser.diagnostics));
            }
            if (pipe) result = new TypeSpecifier.Pipe(result);
            return new Specifiers(
                    storage, result, qualifiers, access, inline, kernel, attributes, start);
        }
    }

    private TypeSpecifier compoundSpecifier(Keyword keyword) {
        parser.enter();
        TypeSpecifier result =
                switch (keyword) {
                    case ENUM -> enumeration();
                    case TYPEOF -> typeOf();
                    case AUTO_TYPE -> {
                        in.next();
                        yield new TypeSpecifier.Inferred();
                    }
                    default -> struct(keyword == Keyword.UNION);
                };
        parser.leave();
        return result;
    }

    /** {@code typeof ( type-name | expression )} */
    private TypeSpecifier typeOf() {
        parser.enter();
        in.next();
        Token open = in.expect(TokenKind.LEFT_PAREN);
        TypeSpecifier result =
                atTypeName(0)
                        ? new TypeSpecifier.TypeOfType(parser.declarations.typeName())
                        : new TypeSpecifier.TypeOfExpression(parser.expressions.expression());
        in.close(TokenKind.RIGHT_PAREN, open);
        parser.leave();
        return result;
    }

    /** <code>(struct | union) attributes? tag? ({ member* } attributes?)?</code> */
    private TypeSpecifier struct(boolean union) {
        int pack = parser.pragmas.pack();
        Span span = in.next().span();
        var attributes = new ArrayList<Attribute>();
        parser.attributes.parseInto(attributes);
        Identifier tag = in.at(TokenKind.LEFT_BRACE) ? null : in.name("a tag or '{'");
        List<Declaration> members = null;
        if (in.at(TokenKind.LEFT_BRACE)) {
            members = members();
            parser.attributes.parseInto(attributes);
        }
        return new TypeSpecifier.Struct(union, tag, members, attributes, pack, span);
    }

    private List<Declaration> members() {
        Token open = in.next();
        var members = new ArrayList<Declaration>();
        while (!in.at(TokenKind.RIGHT_BRACE) && !in.atEnd() && parser.cutShortAt < 0) {
            if (in.accept(TokenKind.SEMICOLON)) continue;
            Parser.Checkpoint start = parser.checkpoint();
            try {
                members.add(parser.declarations.member());
            } catch (SyntaxError reported) {
                parser.recover(start);
            }
        }
        in.close(TokenKind.RIGHT_BRACE, open);
        return members;
    }

    /** <code>enum attributes? tag? (: type)? ({ enumerator, ... } attributes?)?</code> */
    private TypeSpecifier enumeration() {
        Span span = in.next().span();
        var attributes = new ArrayList<Attribute>();
        parser.attributes.parseInto(attributes);
        Identifier tag =
                in.at(TokenKind.LEFT_BRACE) || in.at(TokenKind.COLON)
                        ? null
                        : in.name("a tag or '{'");
        TypeName underlying = null;
        if (in.at(TokenKind.COLON) && atTypeName(1)) {
            in.next();
            underlying = new TypeName(specifiers(List.of()), Declarator.empty(span));
        }
        List<TypeSpecifier.Enumerator> enumerators = null;
        if (tag == null || in.at(TokenKind.LEFT_BRACE)) {
            enumerators = enumerators();
            parser.attributes.parseInto(attributes);
        }
        return new TypeSpecifier.Enumeration(tag, underlying, enumerators, attributes, span);
    }

    private List<TypeSpecifier.Enumerator> enumerators() {
        Token open = in.expect(TokenKind.LEFT_BRACE);
        var list = new ArrayList<TypeSpecifier.Enumerator>();
        do {
            Identifier name = in.name("an enumerator");
            parser.attributes.parseInto(new ArrayList<>());
            Expression value = in.accept(TokenKind.EQUAL) ? parser.expressions.assignment() : null;
            parser.names.declare(name.text(), false);
            list.add(new TypeSpecifier.Enumerator(name, value));
        } while (in.accept(TokenKind.COMMA) && !in.at(TokenKind.RIGHT_BRACE));
        in.close(TokenKind.RIGHT_BRACE, open);
        return list;
    }
}
