package dev.quern.builtin;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Reads Itanium names: all that OpenCL C makes, and the namespaces, classes, templates, operators
 * and lambdas of C++ for OpenCL. Qualifiers may come before or after the address space.
 */
final class Demangler {
    private static final int MAX_DEPTH = 100;

    /** Substitutions can double a type's length at each step. */
    private static final int MAX_LENGTH = 1 << 14;

    private static final String OPERATORS =
            " pl+ mi- ml* dv/ rm% an& or| eo^ aS= pL+= mI-= mL*= dV/= rM%= aN&= oR|= eO^= ls<< rs>>"
                    + " lS<<= rS>>= eq== ne!= lt< gt> le<= ge>= nt! aa&& oo|| pp++ mm-- cm, pt-> cl()"
                    + " ix[] ng- ps+ co~ de* ad& ";

    /** Ends the reading of a symbol that is not a name of a kind known here. */
    private static final class Malformed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** A substitution candidate; {@code placed} if it has an address space. */
    private record Entry(String text, boolean placed) {}

    private final String symbol;
    private final List<Entry> entries = new ArrayList<>();
    private List<String> templateArguments = List.of();
    private boolean hasResult;
    private int at = "_Z".length();
    private int depth;

    private Demangler(String symbol) {
        this.symbol = symbol;
    }

    static @Nullable Signature demangle(String symbol) {
        if (!symbol.startsWith("_Z")) return null;
        var demangler = new Demangler(symbol);
        try {
            Signature signature = demangler.function();
            return demangler.peek() == 'E' ? null : signature;
        } catch (Malformed _) {
            return null;
        }
    }

    static @Nullable String demangleVariable(String symbol) {
        if (!symbol.startsWith("_Z")) return null;
        var demangler = new Demangler(symbol);
        try {
            String name =
                    (demangler.accept("GV") ? "guard variable for " : "") + demangler.name(false);
            return demangler.peek() == 0 ? name : null;
        } catch (Malformed _) {
            return null;
        }
    }

    /** The next character. A suffix such as {@code .1} is not part of the name. */
    private char peek() {
        return at < symbol.length() && symbol.charAt(at) != '.' ? symbol.charAt(at) : 0;
    }

    private char next() {
        if (peek() == 0) throw new Malformed();
        return symbol.charAt(at++);
    }

    private boolean accept(String text) {
        if (!symbol.startsWith(text, at)) return false;
        at += text.length();
        return true;
    }

    private void expect(String text) {
        if (!accept(text)) throw new Malformed();
    }

    private boolean atDigit() {
        return peek() >= '0' && peek() <= '9';
    }

    private String digits() {
        int start = at;
        while (atDigit()) at++;
        return symbol.substring(start, at);
    }

    private String identifier() {
        String digits = digits();
        int length = digits.isEmpty() || digits.length() > 6 ? 0 : Integer.parseInt(digits);
        if (length == 0 || at + length > symbol.length()) throw new Malformed();
        at += length;
        return symbol.substring(at - length, at);
    }

    private Entry remember(String text, boolean placed) {
        if (text.length() > MAX_LENGTH) throw new Malformed();
        entries.add(new Entry(text, placed));
        return entries.getLast();
    }

    private Signature function() {
        String name = name(true);
        if (hasResult) type();
        if (peek() == 0) throw new Malformed();
        return new Signature(name, parameters());
    }

    private List<String> parameters() {
        var parameters = new ArrayList<String>();
        while (peek() != 0 && peek() != 'E') parameters.add(type().text());
        return parameters.equals(List.of("void")) ? List.of() : parameters;
    }

    /** A whole name. Each prefix becomes an entry; the name itself is left to the caller. */
    private String name(boolean isFunction) {
        if (++depth > MAX_DEPTH) throw new Malformed();
        String name = accept("Z") ? localName(isFunction) : qualifiedName(isFunction);
        depth--;
        return name;
    }

    private String localName(boolean isFunction) {
        String scope = function().name();
        expect("E");
        String name = scope + "::" + name(isFunction);
        if (accept("_")) next();
        return name;
    }

    private String qualifiedName(boolean isFunction) {
        boolean nested = accept("N");
        if (nested) qualifiers();
        String name = "";
        String last = "";
        boolean isTemplate;
        boolean isSpecial = false;
        boolean isNew = false;
        do {
            if (isNew) remember(name, false);
            isTemplate = peek() == 'I' && !name.isEmpty();
            isNew = true;
            if (isTemplate) {
                name += arguments(isFunction);
            } else if (peek() == 'S' && name.isEmpty()) {
                name =
                        accept("St")
                                ? "std" + (nested ? "" : "::" + identifier())
                                : substitution().text();
                last = name.substring(name.lastIndexOf(':') + 1);
                isNew = !nested && name.startsWith("std::");
            } else {
                isSpecial = peek() == 'C' || peek() == 'D' || symbol.startsWith("cv", at);
                last = component(last);
                name = name.isEmpty() ? last : name + "::" + last;
            }
        } while (nested ? !accept("E") : !isTemplate && peek() == 'I');
        if (isFunction) hasResult = isTemplate && !isSpecial;
        return name;
    }

    private String component(String enclosing) {
        accept("L");
        if (atDigit()) return identifier();
        if (accept("cv")) return "operator " + type().text();
        if (accept("Ul")) {
            List<String> parameters = parameters();
            expect("E");
            digits();
            expect("_");
            return "{lambda(" + String.join(", ", parameters) + ")}";
        }
        String code = "" + next() + next();
        if (code.charAt(0) == 'C') return enclosing;
        if (code.charAt(0) == 'D') return "~" + enclosing;
        int found = OPERATORS.indexOf(" " + code);
        if (found < 0) throw new Malformed();
        return "operator" + OPERATORS.substring(found + 3, OPERATORS.indexOf(' ', found + 3));
    }

    private String arguments(boolean isFunction) {
        expect("I");
        List<String> arguments = argumentList();
        if (isFunction) templateArguments = arguments;
        return "<" + String.join(", ", arguments) + ">";
    }

    private List<String> argumentList() {
        if (++depth > MAX_DEPTH) throw new Malformed();
        var arguments = new ArrayList<String>();
        while (!accept("E")) {
            if (accept("J")) arguments.add(String.join(", ", argumentList()));
            else arguments.add(accept("L") ? literal() : type().text());
        }
        depth--;
        return arguments;
    }

    private String literal() {
        String type = type().text();
        String value = (accept("n") ? "-" : "") + digits();
        expect("E");
        return type.equals("bool") ? Boolean.toString(!value.equals("0")) : value;
    }

    /** The number in {@code S_}, {@code S0_}, {@code S1_} and so on. */
    private int sequence(int limit) {
        long number = 0;
        boolean isFirst = peek() == '_';
        for (char c = next(); c != '_'; c = next()) {
            if (Character.digit(c, 36) < 0 || number > limit) throw new Malformed();
            number = 36 * number + Character.digit(c, 36);
        }
        number = isFirst ? 0 : number + 1;
        if (number >= limit) throw new Malformed();
        return (int) number;
    }

    private Entry substitution() {
        expect("S");
        return entries.get(sequence(entries.size()));
    }

    private Entry type() {
        if (++depth > MAX_DEPTH) throw new Malformed();
        String scalar = scalar();
        Entry type = scalar != null ? new Entry(scalar, false) : compound();
        depth--;
        return type;
    }

    private @Nullable String scalar() {
        for (ScalarType scalar : ScalarType.values()) {
            if (accept(Mangler.code(scalar))) return scalar.toString();
        }
        String name =
                switch (peek()) {
                    case 'v' -> "void";
                    case 'a' -> "signed char";
                    case 'x' -> "long long";
                    case 'y' -> "unsigned long long";
                    case 'z' -> "...";
                    default -> null;
                };
        if (name != null) at++;
        return name;
    }

    private Entry compound() {
        if (accept("Dv")) {
            String lanes = digits();
            expect("_");
            return remember(type().text() + lanes, false);
        }
        if (accept("U7_Atomic")) return remember("atomic_" + type().text(), false);
        if (accept("P")) return remember(pointee() + " *", false);
        if (accept("R")) return remember(pointee() + " &", false);
        if (accept("O")) return remember(pointee() + " &&", false);
        if (accept("T"))
            return remember(templateArguments.get(sequence(templateArguments.size())), false);
        if (accept("A")) {
            String length = digits();
            expect("_");
            return remember(type().text() + "[" + length + "]", false);
        }
        if (atQualifier()) {
            String qualifiers = qualifiers();
            return remember(qualify(qualifiers, type().text()), true);
        }
        if (peek() == 'S' && !symbol.startsWith("St", at)) {
            Entry repeated = substitution();
            return peek() == 'I' ? remember(repeated.text() + arguments(false), false) : repeated;
        }
        return remember(spelling(name(false)), false);
    }

    /** SPIR does not mangle the private space, but it still is a substitution candidate. */
    private String pointee() {
        Entry target = type();
        return target.placed()
                ? target.text()
                : remember(qualify("private", target.text()), true).text();
    }

    private static String qualify(String qualifiers, String type) {
        return (type.endsWith("*") ? type + " " + qualifiers : qualifiers + " " + type).strip();
    }

    private boolean atQualifier() {
        return "rVK".indexOf(peek()) >= 0
                || (peek() == 'U'
                        && !symbol.startsWith("U7_Atomic", at)
                        && !symbol.startsWith("Ul", at));
    }

    private String qualifiers() {
        String space = "private";
        var letters = new StringBuilder();
        while (atQualifier()) {
            if (accept("U")) space = space(identifier());
            else letters.append(next());
        }
        return (space
                        + (letters.indexOf("K") >= 0 ? " const" : "")
                        + (letters.indexOf("V") >= 0 ? " volatile" : "")
                        + (letters.indexOf("r") >= 0 ? " restrict" : ""))
                .strip();
    }

    /** The generic space is left out, as it is in source. */
    private static String space(String qualifier) {
        for (AddressSpace space : AddressSpace.values()) {
            if (qualifier.equals("AS" + space.number())
                    || qualifier.equals("CL" + space.keyword())) {
                return space == AddressSpace.GENERIC ? "" : space.keyword();
            }
        }
        if (!qualifier.startsWith("AS")) return qualifier;
        return "__attribute__((address_space(" + qualifier.substring(2) + ")))";
    }

    /** OpenCL C's name for one of clang's opaque types; any other name itself. */
    private static String spelling(String name) {
        if (!name.startsWith("ocl_")) return name;
        String stem = name.substring("ocl_".length());
        for (ImageShape shape : ImageShape.values()) {
            if ((stem + "t").equals(shape.keyword().replace("_", ""))) return shape.keyword();
        }
        for (Access access : Access.values()) {
            String suffix = Mangler.code(access);
            if (stem.endsWith(suffix))
                return access.keyword()
                        + " "
                        + stem.substring(0, stem.length() - suffix.length())
                        + "_t";
        }
        return switch (stem) {
            case "clkevent" -> "clk_event_t";
            case "reserveid" -> "reserve_id_t";
            case "pipe" -> "pipe";
            default -> stem.endsWith("_t") ? stem : stem + "_t";
        };
    }
}
