package dev.quern.front.c.check;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Attribute;
import dev.quern.front.c.syntax.Declarator;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Qualifiers;
import dev.quern.front.c.syntax.Specifiers;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.syntax.TypeSpecifier;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Symbol;
import dev.quern.options.Features;
import dev.quern.source.Diagnostic;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Works out the types that specifiers and declarators spell. */
final class TypeResolver {
    /** The most bytes that an array or a struct may have. */
    static final long MAX_SIZE = Integer.MAX_VALUE - 15;

    private static final QualType ERROR = QualType.of(SpecialType.ERROR);
    private static final int MAX_ALIGNMENT = 1 << 16;

    private final Checker checker;

    TypeResolver(Checker checker) {
        this.checker = checker;
    }

    /** The type of a cast, a {@code sizeof} or the like. */
    QualType resolve(TypeName name) {
        return declared(base(name.specifiers()), name.specifiers(), name.declarator());
    }

    /** The type that specifiers give, before any declarator. It declares the tags in them. */
    QualType base(Specifiers specifiers) {
        Span span = specifiers.span();
        QualType type = specified(specifiers.type(), span);
        return qualified(accessed(type, specifiers.access(), span), specifiers.qualifiers(), span);
    }

    private QualType specified(TypeSpecifier specifier, Span span) {
        if (specifier instanceof TypeSpecifier.Basic basic) return available(basic.type(), span);
        if (specifier instanceof TypeSpecifier.Named named) return named(named.name());
        if (specifier instanceof TypeSpecifier.Struct struct)
            return QualType.of(checker.tags.struct(struct));
        if (specifier instanceof TypeSpecifier.Enumeration enumeration)
            return QualType.of(checker.tags.enumeration(enumeration));
        if (specifier instanceof TypeSpecifier.TypeOfExpression typeOf)
            return checker.expressions.typeOf(typeOf.operand());
        if (specifier instanceof TypeSpecifier.Pipe pipe)
            return pipeOf(specified(pipe.packet(), span).type(), span);
        if (specifier instanceof TypeSpecifier.TypeOfType typeOf) return resolve(typeOf.operand());
        return checker.typeError(span, "'__auto_type' needs a plain variable with an initialiser");
    }

    private QualType pipeOf(CType packet, Span span) {
        if (packet.isError()) return ERROR;
        if (checker.dialect.version() < 200)
            return checker.typeError(span, "pipes need OpenCL C 2.0 or later");
        if ((packet.scalar() == null && !packet.isAggregate()) || !packet.isComplete()) {
            return checker.typeError(
                    span, "a pipe's packets cannot have the type '" + packet + "'");
        }
        return available(new PipeType(packet, Access.READ_ONLY), span);
    }

    /** The type that a declarator makes of the base type. */
    QualType declared(QualType base, Specifiers specifiers, Declarator declarator) {
        QualType type =
                withAttributes(
                        withAttributes(base, specifiers.attributes()), declarator.attributes());
        List<Declarator.Derivation> steps = declarator.derivations();
        for (int i = 0; i < steps.size(); i++) {
            Declarator.Derivation step = steps.get(i);
            if (step instanceof Declarator.Parameters parameters) {
                if (++i == steps.size() || !(steps.get(i) instanceof Declarator.Block caret))
                    return checker.typeError(
                            parameters.span(),
                            "OpenCL C has no function types or pointers to functions");
                type = QualType.of(checker.blocks().type(type, parameters, caret.span()));
            } else if (type.type().isError()) {
                return ERROR;
            } else if (step instanceof Declarator.Block caret) {
                return checker.typeError(
                        caret.span(), "a block's type needs parameters, as in 'int (^name)(void)'");
            } else if (step instanceof Declarator.Array array) {
                type = arrayOf(type, array);
            } else {
                type = pointerTo(type, ((Declarator.Pointer) step).qualifiers(), declarator.span());
            }
        }
        return type;
    }

    /** Whether specifiers name a pointer-sized integer, such as {@code size_t}. */
    boolean isHostDependent(Specifiers specifiers) {
        if (!(specifiers.type() instanceof TypeSpecifier.Named named)) return false;
        Symbol symbol = checker.symbols.find(named.name().text());
        return symbol instanceof Symbol.Typedef typedef
                ? typedef.hostDependent()
                : Predeclared.isHostDependent(named.name().text());
    }

    private QualType named(Identifier name) {
        String text = name.text();
        Symbol symbol = checker.symbols.find(text);
        if (symbol instanceof Symbol.Typedef typedef) return typedef.type();
        if (symbol != null) return checker.typeError(name.span(), "'" + text + "' is not a type");
        CType type = Predeclared.type(text, checker.dialect);
        if (type != null && !type.isError()) return available(type, name.span());
        checker.unknown.reportType(name, type != null);
        return ERROR;
    }

    /** A built-in type, if the target has it. */
    QualType available(CType type, Span span) {
        String lack = checker.dialect.library() ? null : lack(type, checker.dialect.features());
        if (lack == null) return QualType.of(type);
        if (checker.unknown.isNew(lack))
            checker.error(span, "'" + type + "' needs " + lack + ", which this target lacks");
        return ERROR;
    }

    private static @Nullable String lack(CType type, Features features) {
        ScalarType scalar = type.withoutAtomic().scalar();
        if (scalar == ScalarType.DOUBLE)
            return features.hasDouble() ? null : "the extension cl_khr_fp64";
        if (scalar == ScalarType.LONG || scalar == ScalarType.ULONG) {
            return features.pointerBits() == 64 || features.hasInt64() ? null : "64-bit integers";
        }
        if (type instanceof PipeType || type.equals(OpaqueType.RESERVATION)) {
            return features.hasPipes() ? null : "support for pipes (__opencl_c_pipes)";
        }
        return type instanceof ImageType && !features.hasImages() ? "image support" : null;
    }

    private QualType accessed(QualType type, @Nullable Access access, Span span) {
        if (access == null || type.type().isError()) return type;
        if (type.type() instanceof PipeType pipe) {
            return access == Access.READ_WRITE
                    ? checker.typeError(span, "a pipe is either read_only or write_only")
                    : type.withType(new PipeType(pipe.packet(), access));
        }
        if (!(type.type() instanceof ImageType image)) {
            checker.error(span, "'" + access.keyword() + "' applies only to images and pipes");
            return type;
        }
        Dialect dialect = checker.dialect;
        boolean hasReadWrite =
                dialect.library()
                        || (dialect.version() >= 200
                                && dialect.features().has("__opencl_c_read_write_images"));
        if (access == Access.READ_WRITE && !hasReadWrite) {
            return checker.typeError(
                    span,
                    "read_write images need OpenCL C 2.0, or 3.0 with __opencl_c_read_write_images");
        }
        return type.withType(new ImageType(image.shape(), access));
    }

    QualType qualified(QualType type, Qualifiers qualifiers, Span span) {
        if (type.type().isError()) return type;
        CType element = type.type().innermost();
        if ((qualifiers.flags() & QualType.RESTRICT) != 0 && !(element instanceof PointerType)) {
            checker.error(
                    span, "'restrict' applies only to pointers, not to '" + type.type() + "'");
        }
        return inSpace(type.plus(qualifiers.flags()), qualifiers.space(), span);
    }

    private QualType inSpace(QualType type, @Nullable AddressSpace space, Span span) {
        AddressSpace earlier = type.space();
        if (space == null) return type;
        if (earlier != null && earlier != space) {
            return checker.typeError(
                    span, "a type cannot be both " + earlier.keyword() + " and " + space.keyword());
        }
        if (space == AddressSpace.GENERIC
                && !checker.dialect.hasGenericSpace()
                && !checker.dialect.library()) {
            return checker.typeError(
                    span,
                    "the generic address space needs OpenCL C 2.0, or 3.0 with __opencl_c_generic_address_space");
        }
        return type.in(space);
    }

    QualType pointerTo(QualType target, Qualifiers qualifiers, Span span) {
        if (target.type().isResource() || target.type() instanceof BlockType) {
            return checker.typeError(span, "a pointer to '" + target.type() + "' is not allowed");
        }
        QualType pointee =
                target.space() != null ? target : target.in(checker.dialect.defaultPointeeSpace());
        return qualified(QualType.of(new PointerType(pointee)), qualifiers, span);
    }

    private QualType arrayOf(QualType element, Declarator.Array array) {
        CType type = element.type();
        if (!type.isComplete())
            return checker.typeError(
                    array.span(),
                    "an array's elements cannot have the incomplete type '" + type + "'");
        if (type.isResource() || type instanceof BlockType) {
            return checker.typeError(array.span(), "an array of '" + type + "' is not allowed");
        }
        int dimensions = 1;
        for (CType inner = type; inner instanceof ArrayType nested; inner = nested.element())
            dimensions++;
        if (dimensions > Limits.NESTING)
            return checker.typeError(
                    array.span(), "an array has more than " + Limits.NESTING + " dimensions");
        Expression written = array.length();
        if (written == null) return element.withType(new ArrayType(type, ArrayType.UNKNOWN));
        Expr value = checker.expressions.value(written);
        if (value.isError()) return ERROR;
        if (!value.type().isInteger())
            return checker.typeError(
                    written.span(),
                    "the length of an array must be an integer, not '" + value.type() + "'");
        if (!(value instanceof Expr.Literal length)) {
            checker.error(
                    Diagnostic.error(written.span(), "OpenCL C has no arrays of variable length")
                            .help("give the length with -D, or pass the kernel a local pointer"));
            return ERROR;
        }
        if (length.integer() < 0 && length.type() != ScalarType.ULONG)
            return checker.typeError(written.span(), "the length of an array cannot be negative");
        if (!fits(type, length.integer(), written.span())) return ERROR;
        return element.withType(new ArrayType(type, length.integer()));
    }

    /** Whether an array of this length is within the size limit; if not, says so. */
    boolean fits(CType element, long length, Span span) {
        if (length >= 0 && length <= MAX_SIZE / Math.max(1, checker.model.sizeOf(element)))
            return true;
        checker.error(span, "this array is too large: an object must be under 2 GiB");
        return false;
    }

    private QualType withAttributes(QualType base, List<Attribute> attributes) {
        QualType type = base;
        for (Attribute attribute : attributes) {
            if (type.type().isError()) break;
            switch (attribute.name()) {
                case "ext_vector_type", "vector_size" -> type = vectorOf(type, attribute);
                case "address_space" -> type = numberedSpace(type, attribute);
                default -> {}
            }
        }
        return type;
    }

    private QualType vectorOf(QualType element, Attribute attribute) {
        Expr.Literal argument = soleArgument(attribute);
        if (argument == null) return ERROR;
        if (!(element.type() instanceof ScalarType scalar) || scalar == ScalarType.BOOL) {
            return checker.typeError(
                    attribute.span(), "there are no vectors of '" + element.type() + "'");
        }
        int unit = attribute.name().equals("vector_size") ? scalar.bytes() : 1;
        long lanes = argument.integer() / unit;
        if (argument.integer() % unit != 0 || !VectorType.isValidLength(lanes)) {
            return checker.typeError(attribute.span(), "a vector has 2, 3, 4, 8 or 16 components");
        }
        return element.withType(new VectorType(scalar, (int) lanes));
    }

    private QualType numberedSpace(QualType type, Attribute attribute) {
        Expr.Literal number = soleArgument(attribute);
        if (number == null) return ERROR;
        if (number.integer() < 0 || number.integer() > AddressSpace.GENERIC.number()) {
            return checker.typeError(attribute.span(), "address spaces are numbered from 0 to 4");
        }
        return inSpace(type, AddressSpace.numbered((int) number.integer()), attribute.span());
    }

    Expr.@Nullable Literal soleArgument(Attribute attribute) {
        if (attribute.arguments().size() != 1) {
            checker.error(attribute.span(), "'" + attribute.name() + "' takes one argument");
            return null;
        }
        return checker.expressions.integerConstant(
                attribute.arguments().getFirst(), "the argument of '" + attribute.name() + "'");
    }

    /** The alignment that the attributes of a declaration ask for, or 0. */
    int alignment(Specifiers specifiers, Declarator declarator) {
        return Math.max(alignment(specifiers.attributes()), alignment(declarator.attributes()));
    }

    int alignment(List<Attribute> attributes) {
        int largest = 0;
        for (Attribute attribute : attributes) {
            if (attribute.name().equals("aligned"))
                largest = Math.max(largest, alignment(attribute));
        }
        return largest;
    }

    private int alignment(Attribute aligned) {
        if (aligned.arguments().isEmpty()) return 16;
        Expr.Literal bytes = soleArgument(aligned);
        if (bytes == null) return 0;
        if (Long.bitCount(bytes.integer()) == 1
                && bytes.integer() > 0
                && bytes.integer() <= MAX_ALIGNMENT) return (int) bytes.integer();
        checker.error(
                bytes.span(), "an alignment must be a power of two, at most " + MAX_ALIGNMENT);
        return 0;
    }

    /** The symbol that {@code asm("symbol")} gives a declaration, or null. */
    @Nullable String asmLabel(Declarator declarator) {
        Attribute label = Attribute.find(declarator.attributes(), Attribute.ASM_LABEL);
        if (label == null) return null;
        String symbol =
                checker.literals.text((Expression.StringLiteral) label.arguments().getFirst());
        if (!symbol.isEmpty()) return symbol;
        checker.error(label.span(), "an asm label cannot be empty");
        return null;
    }

    static boolean hasAttribute(Specifiers specifiers, Declarator declarator, String name) {
        return Attribute.find(specifiers.attributes(), name) != null
                || Attribute.find(declarator.attributes(), name) != null;
    }

    /** Whether two types may stand for the same object (C99 6.2.7). */
    static boolean compatible(CType a, CType b) {
        if (a instanceof ArrayType x && b instanceof ArrayType y) {
            return (!x.isComplete() || !y.isComplete() || x.length() == y.length())
                    && compatible(x.element(), y.element());
        }
        if (a instanceof PointerType x && b instanceof PointerType y) {
            return x.space() == y.space()
                    && x.pointee().qualifiers() == y.pointee().qualifiers()
                    && compatible(x.target(), y.target());
        }
        if (a instanceof BlockType x && b instanceof BlockType y) {
            return compatible(x.signature().result(), y.signature().result())
                    && FunctionChecker.compatible(
                            x.signature().parameters(), y.signature().parameters());
        }
        return a.equals(b)
                || (a instanceof EnumType && a.scalar() == b)
                || (b instanceof EnumType && b.scalar() == a);
    }
}
