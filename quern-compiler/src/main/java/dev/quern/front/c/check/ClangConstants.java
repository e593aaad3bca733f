package dev.quern.front.c.check;

import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.StructType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.StaticData;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Constant;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Checks those of clang's builtins whose results are known at compile time. */
final class ClangConstants {

    private final Invocation call;
    private final Checker checker;
    private final Span span;

    ClangConstants(Invocation call) {
        this.call = call;
        checker = call.checker();
        span = call.span();
    }

    Expr infinity() {
        return Folder.real(Double.POSITIVE_INFINITY, precision(), span);
    }

    private ScalarType precision() {
        String name = call.text();
        if (name.endsWith("f16")) return ScalarType.HALF;
        return name.endsWith("f") && !name.endsWith("_inf") ? ScalarType.FLOAT : ScalarType.DOUBLE;
    }

    /** The argument is a string that holds the payload as an integer, or nothing. */
    Expr notANumber() {
        Expr argument = call.value(0);
        String text = knownString(argument);
        Long payload = text == null ? null : payload(text);
        if (payload == null)
            return argument.isError()
                    ? argument
                    : call.error("needs a constant string that is empty or an integer");
        ScalarType type = precision();
        long infinity =
                Constant.bitsOf(Folder.real(Double.POSITIVE_INFINITY, type, span).value(), 0);
        long quiet = Long.lowestOneBit(infinity) / 2;
        long fraction = payload & (quiet - 1);
        if (!call.text().contains("nans")) {
            fraction |= quiet;
        } else if (fraction == 0) {
            fraction = quiet / 2;
        }
        return Folder.integer(infinity | fraction, type, span);
    }

    private static @Nullable Long payload(String text) {
        if (text.isEmpty()) return 0L;
        boolean isHex = text.startsWith("0x") || text.startsWith("0X");
        int radix = isHex ? 16 : text.startsWith("0") ? 8 : 10;
        try {
            return Long.parseUnsignedLong(text.substring(isHex ? 2 : 0), radix);
        } catch (NumberFormatException _) {
            return null;
        }
    }

    /** The string in constant data that a pointer leads to, a character for each byte; or null. */
    private @Nullable String knownString(Expr pointer) {
        StaticAddress address = addressIn(pointer);
        StaticData data =
                address == null ? null : checker.fold.constantData(address, ScalarType.CHAR);
        if (address == null || data == null) return null;
        byte[] bytes = data.bytes();
        var text = new StringBuilder();
        for (long at = address.offset(); at < bytes.length && bytes[(int) at] != 0; at++)
            text.append((char) bytes[(int) at]);
        return text.toString();
    }

    private static @Nullable StaticAddress addressIn(Expr pointer) {
        return pointer.type() instanceof PointerType ? StaticAddress.heldBy(pointer) : null;
    }

    Expr stringLength() {
        Expr pointer = call.value(0);
        if (pointer.isError()) return pointer;
        String text = knownString(pointer);
        return text != null
                ? Folder.integer(text.length(), checker.model.sizeType(), span)
                : ClangFunctions.call(call, new ArrayList<>(List.of(pointer)));
    }

    Expr sourcePlace() {
        Span origin = span.origin();
        String file = origin.file();
        return switch (call.text()) {
            case "__builtin_LINE" -> Folder.integer(origin.line(), ScalarType.UINT, span);
            case "__builtin_COLUMN" -> Folder.integer(origin.column(), ScalarType.UINT, span);
            case "__builtin_FILE" -> string(file);
            case "__builtin_FILE_NAME" ->
                    string(
                            file.substring(
                                    Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1));
            default -> string(checker.body == null ? "" : checker.body.function().name());
        };
    }

    private Expr string(String text) {
        return checker.expressions.read(
                Literals.string(text.getBytes(StandardCharsets.UTF_8), span));
    }

    Expr isConstant() {
        Expression argument = ExpressionChecker.withoutParentheses(call.arguments().getFirst());
        boolean isKnown =
                call.unevaluated(0) instanceof Expr.Literal
                        || argument instanceof Expression.StringLiteral;
        return Folder.integer(isKnown ? 1 : 0, ScalarType.INT, span);
    }

    Expr typeClass() {
        return Folder.integer(classOf(call.unevaluated(0).type()), ScalarType.INT, span);
    }

    /** The numbers are GCC's. */
    private static int classOf(CType type) {
        if (type.isVoid()) return 0;
        if (type.isInteger()) return type == ScalarType.BOOL ? 4 : 1;
        if (type.isFloating()) return 8;
        if (type instanceof PointerType) return 5;
        if (type instanceof StructType struct) return struct.isUnion() ? 13 : 12;
        return type instanceof VectorType ? 19 : -1;
    }

    /**
     * The bytes from a pointer to the end of its variable: at most for kinds 0 and 1, else at
     * least.
     */
    Expr objectSize() {
        Expr pointer = call.unevaluated(0);
        Expr.Literal kind = call.constant(1, "the second argument of");
        if (!(pointer.type() instanceof PointerType)) return call.needs("a pointer", pointer);
        if (kind == null) return call.invalid();
        if (kind.integer() < 0 || kind.integer() > 3)
            return call.error("needs a second argument from 0 to 3");
        StaticAddress address = addressIn(pointer);
        Variable base = address == null ? null : address.base();
        long bytes = kind.integer() < 2 ? -1 : 0;
        if (address != null && base != null && base.isDefined()) {
            long end = base.size(checker.model);
            // Odd kinds stop at the end of the innermost member or array.
            Place inner = kind.integer() % 2 == 1 ? innermostObject(pointer) : null;
            StaticAddress start = inner == null ? null : StaticAddress.of(inner);
            if (inner != null && start != null)
                end = start.offset() + checker.model.sizeOf(inner.type());
            bytes = address.offset() < 0 ? 0 : Math.max(0, end - address.offset());
        }
        return Folder.integer(bytes, checker.model.sizeType(), span);
    }

    private static @Nullable Place innermostObject(Expr pointer) {
        if (pointer instanceof Expr.Binary sum) return innermostObject(sum.left());
        if (pointer instanceof Expr.Unary cast) return innermostObject(cast.operand());
        if (!(pointer instanceof Expr.AddressOf address)) return null;
        Place place = address.place();
        boolean decayed = !place.type().equals(address.type().target());
        return !decayed
                        && place instanceof Place.Part part
                        && part.base().type() instanceof ArrayType
                ? part.base()
                : place;
    }
}
