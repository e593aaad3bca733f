package dev.quern.front.c.check;

import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Symbol;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Declares and defines structs, unions and enums. */
final class TagResolver {
    private final Checker checker;

    /** The structs with a member that no host can pass to a kernel, and the name of that member. */
    private final Map<StructType, String> hostDependentMembers = new HashMap<>();

    private final Set<StructType> beingDefined = new HashSet<>();

    TagResolver(Checker checker) {
        this.checker = checker;
    }

    /** The name of a direct member whose type is pointer-sized, as {@code size_t} is, or null. */
    @Nullable String hostDependentMember(StructType struct) {
        return hostDependentMembers.get(struct);
    }

    /** Handles {@code struct tag;}, which hides any outer type of that tag. */
    void declareAhead(TypeSpecifier.Struct syntax) {
        Identifier tag = syntax.tag();
        if (tag != null && checker.tagScopes.findInInnermost(tag.text()) == null) {
            checker.tagScopes.declare(tag.text(), new StructType(syntax.union(), tag.text()));
        }
    }

    CType struct(TypeSpecifier.Struct syntax) {
        Identifier tag = syntax.tag();
        List<Declaration> members = syntax.members();
        StructType type = new StructType(syntax.union(), tag == null ? "" : tag.text());
        if (tag != null) {
            CType earlier =
                    members == null
                            ? checker.tagScopes.find(tag.text())
                            : checker.tagScopes.findInInnermost(tag.text());
            if (earlier == null) {
                checker.tagScopes.declare(tag.text(), type);
            } else if (!(earlier instanceof StructType struct)
                    || struct.isUnion() != syntax.union()) {
                return wrongKind(tag, earlier);
            } else if (members != null && (struct.isComplete() || beingDefined.contains(struct))) {
                checker.error(tag.span(), "'" + struct + "' is already defined");
            } else {
                type = struct;
            }
        }
        if (members != null) define(type, syntax, members);
        return type;
    }

    private CType wrongKind(Identifier tag, CType earlier) {
        return checker.error(
                        tag.span(),
                        "the tag '" + tag.text() + "' already belongs to '" + earlier + "'")
                .type();
    }

    private void define(StructType type, TypeSpecifier.Struct syntax, List<Declaration> members) {
        beingDefined.add(type);
        var layout =
                new StructLayout(
                        checker,
                        type,
                        Attribute.find(syntax.attributes(), "packed") != null,
                        syntax.pack());
        for (Declaration member : members) {
            if (member instanceof Declaration.Group group) {
                addMembers(type, group, layout);
            } else {
                checker.declarations.check(member);
            }
        }
        layout.finish(checker.types.alignment(syntax.attributes()), syntax.span());
        beingDefined.remove(type);
    }

    private void addMembers(StructType owner, Declaration.Group group, StructLayout layout) {
        Specifiers specifiers = group.specifiers();
        if (specifiers.storage() != Specifiers.Storage.NONE)
            checker.error(specifiers.span(), "a member cannot have a storage class");
        QualType base = checker.types.base(specifiers);
        if (group.items().isEmpty()
                && specifiers.type() instanceof TypeSpecifier.Struct inner
                && inner.tag() == null) {
            layout.add("", base, false, 0, specifiers.span());
        }
        for (Declaration.Item item : group.items()) {
            Declarator declarator = item.declarator();
            QualType type =
                    memberType(
                            checker.types.declared(base, specifiers, declarator),
                            declarator.span());
            boolean packed = TypeResolver.hasAttribute(specifiers, declarator, "packed");
            layout.add(
                    declarator.name(),
                    type,
                    packed,
                    checker.types.alignment(specifiers, declarator),
                    declarator.span());
            if (type.type().isInteger() && checker.types.isHostDependent(specifiers))
                hostDependentMembers.putIfAbsent(owner, declarator.name());
        }
    }

    private QualType memberType(QualType declared, Span span) {
        CType type = declared.type();
        CType element = type.innermost();
        if (declared.space() != null)
            return checker.typeError(span, "a member cannot have an address space of its own");
        if (!element.isComplete())
            return checker.typeError(
                    span, "a member cannot have the incomplete type '" + type + "'");
        if (element instanceof ImageType
                || element instanceof PipeType
                || element instanceof BlockType
                || element instanceof OpaqueType)
            return checker.typeError(span, "a member cannot have the type '" + element + "'");
        return declared;
    }

    CType enumeration(TypeSpecifier.Enumeration syntax) {
        Identifier tag = syntax.tag();
        List<TypeSpecifier.Enumerator> enumerators = syntax.enumerators();
        String name = tag == null ? "" : tag.text();
        CType earlier =
                enumerators == null
                        ? checker.tagScopes.find(name)
                        : checker.tagScopes.findInInnermost(name);
        if (tag != null && earlier != null) {
            if (!(earlier instanceof EnumType)) return wrongKind(tag, earlier);
            if (enumerators == null) return earlier;
            checker.error(tag.span(), "'" + earlier + "' is already defined");
        }
        // An enum that is used ahead of its definition is taken to be of the usual size.
        if (enumerators == null) return ScalarType.UINT;
        List<Expr.Literal> values = declareEnumerators(enumerators);
        ScalarType underlying = underlyingType(syntax, values);
        for (int i = 0; i < values.size(); i++) {
            Expr.Literal value = values.get(i);
            if (value.type() == ScalarType.INT && syntax.underlying() == null) continue;
            checker.symbols.declare(
                    enumerators.get(i).name().text(),
                    new Symbol.Enumerator(
                            Folder.integer(value.integer(), underlying, value.span()),
                            value.span()));
        }
        var type = new EnumType(name, underlying);
        if (tag != null) checker.tagScopes.declare(name, type);
        return type;
    }

    /** Declares each enumerator as an {@code int} if its value allows. */
    private List<Expr.Literal> declareEnumerators(List<TypeSpecifier.Enumerator> enumerators) {
        var values = new ArrayList<Expr.Literal>();
        long next = 0;
        boolean huge = false;
        for (TypeSpecifier.Enumerator enumerator : enumerators) {
            Expr.Literal given =
                    checker.expressions.integerConstant(
                            enumerator.value(), "an enumerator's value");
            long value = given == null ? next : given.integer();
            if (given != null) huge = given.type() == ScalarType.ULONG && value < 0;
            CType wide = given != null ? given.type() : huge ? ScalarType.ULONG : ScalarType.LONG;
            Span span = enumerator.name().span();
            values.add(
                    Folder.integer(
                            value, !huge && value == (int) value ? ScalarType.INT : wide, span));
            checker.declare(
                    enumerator.name().text(), new Symbol.Enumerator(values.getLast(), span));
            next = value + 1;
        }
        return values;
    }

    private ScalarType underlyingType(TypeSpecifier.Enumeration syntax, List<Expr.Literal> values) {
        TypeName written = syntax.underlying();
        if (written != null) {
            CType type = checker.types.resolve(written).type();
            if (type instanceof ScalarType scalar && scalar.isInteger()) return scalar;
            if (!type.isError())
                checker.error(written.span(), "an enum's underlying type must be an integer");
        }
        boolean signed = false;
        long magnitudes = 0;
        for (Expr.Literal value : values) {
            boolean negative = value.integer() < 0 && value.type() != ScalarType.ULONG;
            signed |= negative;
            magnitudes |= negative ? ~value.integer() : value.integer();
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(magnitudes) + (signed ? 1 : 0);
        int bytes = Attribute.find(syntax.attributes(), "packed") != null ? 1 : 4;
        while (bytes < 8 && bytes * 8 < bits) bytes *= 2;
        return ScalarType.integer(bytes, signed);
    }
}
