package dev.quern.ir.syntax;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;

/**
 * An instruction, or a constant expression.
 *
 * @param words the flags, and the relation or atomic operation, in the order written
 * @param type the type of the result
 * @param subject the allocated type of an {@code alloca}, or the source element type of a {@code
 *     getelementptr}
 * @param operands in the order written, with a call's callee first
 * @param labels the targets of a terminator or the sources of a phi
 * @param alignment as written, or 0; for a call, the least among its pointer arguments
 */
public record Statement(
        @Nullable Name name,
        String opcode,
        List<String> words,
        LlvmType type,
        LlvmType subject,
        List<Operand> operands,
        List<Name> labels,
        int alignment,
        Map<String, Metadata> attachments,
        int offset) {

    public Operand operand(int index) {
        return operands.get(index);
    }

    /** The name of the function that this calls directly, or null. */
    public @Nullable String callee() {
        return opcode.equals("call") && operand(0).term() instanceof Operand.Symbol(String symbol)
                ? symbol
                : null;
    }

    public boolean isTerminator() {
        return switch (opcode) {
            case "ret", "br", "switch", "unreachable", "indirectbr", "invoke", "callbr" -> true;
            case "resume", "catchswitch", "catchret", "cleanupret" -> true;
            default -> false;
        };
    }
}
