package dev.quern.transform.lower.printf;

import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * Checks a printf call's arguments against its format. As with clang, a mismatch only warns: the
 * host knows each argument's real type, and prints what it can.
 */
public final class PrintfCheck {
    /** Something wrong with a call. */
    public record Problem(Diagnostic.Severity severity, String message) {
        public Diagnostic at(@Nullable Span span) {
            return severity == Diagnostic.Severity.ERROR
                    ? Diagnostic.error(span, message)
                    : Diagnostic.warning(Warning.FORMAT, span, message);
        }
    }

    private PrintfCheck() {}

    /** What is wrong with an instruction, if it is a call of printf with a literal format. */
    public static List<Problem> problems(Inst call) {
        Literals.Literal literal = Literals.isPrintf(call) ? Literals.at(call.operand(0)) : null;
        if (literal == null) return List.of();
        Format format = Format.parse(literal.text());
        var problems = new ArrayList<Problem>();
        for (String invalid : format.invalid()) {
            problems.add(warning("printf has no conversion '" + invalid + "'"));
        }
        int wanted = format.conversions().size();
        int given = call.operandCount() - 1;
        if (wanted != given && problems.isEmpty()) {
            String takes = wanted == 1 ? "1 argument" : wanted + " arguments";
            problems.add(warning("this printf format takes " + takes + ", not " + given));
        }
        for (int i = 0; i < Math.min(wanted, given); i++) {
            Problem problem = mismatch(format.conversions().get(i), call.operand(i + 1));
            if (problem != null) problems.add(problem);
        }
        return problems;
    }

    private static @Nullable Problem mismatch(Conversion conversion, Value argument) {
        Type type = argument.type();
        String subject = "printf's '" + conversion.spelling() + "' ";
        if (conversion.letter() == 's' && !Literals.isConstantPointer(type)) {
            return new Problem(Diagnostic.Severity.ERROR, subject + "takes only string literals");
        }
        return fits(conversion, type) ? null : warning(subject + "does not fit " + describe(type));
    }

    private static boolean fits(Conversion conversion, Type type) {
        if (conversion.lanes() != type.lanes()) return false;
        if (!conversion.isInteger() && !conversion.isFloat()) return type.isPointer();
        if (conversion.isFloat() ? !type.isFloat() : !type.isInteger()) return false;
        if (type.isVector()) {
            return conversion.length().isEmpty() || conversion.integerBits() == type.bits();
        }
        // Scalars have been promoted, and size_t has the target's width.
        return conversion.isFloat()
                || conversion.length().equals("z")
                || Math.max(conversion.integerBits(), Integer.SIZE) == type.bits();
    }

    private static String describe(Type type) {
        if (type.bits() == 0) return "a pointer";
        if (!type.isVector()) {
            return type.isFloat() ? "a floating-point number" : "a " + type.bits() + "-bit integer";
        }
        String kind = type.isFloat() ? "floats" : "integers";
        return "a vector of " + type.lanes() + " " + type.bits() + "-bit " + kind;
    }

    private static Problem warning(String message) {
        return new Problem(Diagnostic.Severity.WARNING, message);
    }
}
