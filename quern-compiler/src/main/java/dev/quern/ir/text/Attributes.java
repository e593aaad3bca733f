package dev.quern.ir.text;

import dev.quern.ir.Function.Trait;
import dev.quern.ir.Param;
import dev.quern.ir.text.Lexer.Kind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A run of LLVM's attributes, linkages and conventions. Those that the IR lacks are dropped. */
final class Attributes {
    private static final int MAX_ALIGNMENT = 1 << 30;

    /** The words that start a constant, and so end an argument's attributes. */
    private static final Set<String> VALUES =
            Set.of(
                    "true",
                    "false",
                    "null",
                    "undef",
                    "poison",
                    "zeroinitializer",
                    "splat",
                    "getelementptr",
                    "addrspacecast",
                    "bitcast",
                    "inttoptr",
                    "ptrtoint");

    final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    final List<String> groups = new ArrayList<>();
    boolean isKernel;
    int alignment;
    private @Nullable Shape byValue;

    /** Reads up to the first token on the line that is not an attribute. */
    static Attributes read(Lexer in, TypeReader types) {
        var attributes = new Attributes();
        while (!in.startsLine() && isAttribute(in, types)) attributes.readOne(in, types);
        return attributes;
    }

    private static boolean isAttribute(Lexer in, TypeReader types) {
        if (in.kind() == Kind.STRING || in.kind() == Kind.GROUP) return true;
        return in.kind() == Kind.WORD
                && Character.isLetter(in.value().charAt(0))
                && !VALUES.contains(in.value())
                && !types.atType();
    }

    private void readOne(Lexer in, TypeReader types) {
        if (in.kind() == Kind.GROUP) {
            groups.add(in.take(Kind.GROUP, "an attribute group"));
            return;
        }
        switch (in.take(in.kind(), "an attribute")) {
            case "spir_kernel" -> isKernel = true;
            case "convergent" -> traits.add(Trait.CONVERGENT);
            case "noinline" -> traits.add(Trait.NO_INLINE);
            case "alwaysinline" -> traits.add(Trait.ALWAYS_INLINE);
            case "quern-pure" -> traits.add(Trait.PURE);
            case "quern-library" -> traits.add(Trait.LIBRARY);
            case "align" -> alignment = alignment(in);
            case "byval" -> {
                in.expect("(");
                byValue = types.shape();
                in.expect(")");
            }
            default -> {
                if (in.at("(")) in.skipBrackets("(", ")");
                if (in.accept("=")) in.next();
            }
        }
    }

    /** Reads the number after {@code align}. */
    static int alignment(Lexer in) {
        int at = in.offset();
        int alignment = (int) in.integer(1, MAX_ALIGNMENT, "an alignment");
        if (Integer.bitCount(alignment) != 1)
            throw in.error(at, "an alignment must be a power of two");
        return alignment;
    }

    Param.@Nullable ByValue byValue() {
        if (byValue == null) return null;
        return new Param.ByValue(byValue.size(), alignment != 0 ? alignment : byValue.alignment());
    }
}
